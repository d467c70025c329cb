"""Rerun the notebooks in place, and rewrite figures/ and the result CSVs from their outputs.

Usage: python tools/refresh.py [NAME...]
"""

import base64
import sys

import nbformat

from cardlab.files import DATA
from cardlab.report import notebooks

FIGURES = DATA.parent / "figures"

for path in notebooks.find(sys.argv[1:]):
    print(f"Running {path.name}")
    try:
        notebook = notebooks.execute(path)
    except ValueError as error:
        sys.exit(str(error))
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)
    for output in notebooks.outputs(notebook):
        if name := output.get("metadata", {}).get("figure"):
            (FIGURES / f"{name}.png").write_bytes(base64.b64decode(output.data["image/png"]))
        if name := output.get("metadata", {}).get("csv"):
            (DATA / f"{name}.csv").write_bytes(output.data["text/csv"].encode())
