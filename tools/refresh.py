"""Rerun the notebooks in place, and rewrite figures/ and the result CSVs from their outputs.

Usage: python tools/refresh.py [NAME...]
"""

import base64
import sys
from pathlib import Path

import nbformat

from cardlab.files import DATA, csv_bytes
from cardlab.report import notebooks

FIGURES = DATA.parent / "figures"


def refresh(path: Path) -> None:
    print(f"Running {path.name}")
    notebook = notebooks.execute(path)
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)
    for output in (each for cell in notebook.cells for each in cell.get("outputs", [])):
        if name := output.get("metadata", {}).get("figure"):
            (FIGURES / f"{name}.png").write_bytes(base64.b64decode(output.data["image/png"]))
        if name := output.get("metadata", {}).get("csv"):
            (DATA / f"{name}.csv").write_bytes(csv_bytes(output.data["text/csv"]))


if __name__ == "__main__":
    try:
        for path in notebooks.find(sys.argv[1:]):
            refresh(path)
    except ValueError as error:
        sys.exit(str(error))
