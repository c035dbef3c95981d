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
    abc array ast asyncio atexit base64 binascii bisect calendar codecs collections collections.abc concurrent.futures
    configparser contextlib contextvars copy csv dataclasses datetime decimal difflib email errno faulthandler filecmp
    fnmatch fractions functools gc getpass gettext glob gzip hashlib heapq hmac html http http.client io ipaddress
    itertools json locale logging math mimetypes numbers operator os os.path pathlib platform pprint pytest queue random
    re sched secrets select shlex shutil signal socket sqlite3 stat statistics string struct subprocess sys tarfile
    tempfile textwrap threading time timeit traceback typing unicodedata unittest urllib.parse urllib.request uuid
    warnings weakref zipfile zlib zoneinfo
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
