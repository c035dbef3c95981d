/** A small Flask project with one SQL injection, whose path runs through two files. */
export const SHOP = {
  'app.py': `from flask import Flask, request
from store import find

app = Flask(__name__)


@app.route("/items")
def items():
    name = request.args["name"]
    return {"items": find(name)}
`,
  'store.py': `import sqlite3


def find(name):
    query = "SELECT * FROM items WHERE name = '" + name + "'"
    return sqlite3.connect("shop.db").execute(query).fetchall()
`,
};

export const PING = `

@app.route("/ping")
def ping():
    import os
    os.system("ping " + request.args["host"])
`;
