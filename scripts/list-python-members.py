"""Writes the names that objects from Python's library and from pytest can have, for the verifier of renames.

Usage: python3 scripts/list-python-members.py > electron/analysis/languages/python/library-members.json
"""
import importlib
import json
import re
import sys
import warnings

# Those that make up attributes as they run, open windows, or act when imported, are left out.
MODULES = """
    abc array ast asyncio atexit base64 binascii bisect calendar cmd code codecs collections collections.abc
    concurrent concurrent.futures configparser contextlib contextvars copy csv dataclasses datetime decimal difflib
    dis email enum errno faulthandler fcntl filecmp fnmatch fractions functools gc getpass gettext glob graphlib gzip
    hashlib heapq hmac html http http.client http.server importlib importlib.metadata importlib.util inspect io
    ipaddress itertools json keyword locale logging logging.config logging.handlers math mimetypes ntpath numbers
    operator os os.path pathlib pdb pkgutil platform posixpath pprint pytest queue random re sched secrets select
    shlex shutil signal smtplib socket socketserver sqlite3 ssl stat statistics string struct subprocess sys sysconfig
    tarfile tempfile termios textwrap threading time timeit tokenize traceback tty typing unicodedata unittest urllib
    urllib.error urllib.parse urllib.request uuid warnings weakref webbrowser xml.etree.ElementTree zipfile zlib
    zoneinfo
""".split()

warnings.simplefilter("ignore")
for name in MODULES:
    importlib.import_module(name)

names = {name for module in MODULES for name in dir(sys.modules[module])}
classes = [object]
for each in classes:
    classes += [heir for heir in type.__subclasses__(each) if heir.__bases__[0] is each]
    names.update(vars(each))
for module in list(sys.modules.values()):
    file = getattr(module, "__file__", None) or ""
    if file.endswith(".py"):
        with open(file, encoding="utf-8") as source:
            names.update(re.findall(r"(?:\bself\.|^ +def )(\w+)", source.read(), re.M))

names = {name for name in names if re.fullmatch(r"[a-z]\w*", str(name))}
json.dump({"modules": " ".join(MODULES), "members": " ".join(sorted(names))}, sys.stdout, indent=2)
print()
