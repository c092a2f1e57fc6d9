"""Write the tables of a schema file so that what they share stands once, and read them back.

Keys at the top of the file hold for every table. A `[[tables]]` entry adds keys or replaces them whole. Under
`changed_columns` it replaces single columns, and under `without_columns` it names those that its files lack.
"""

from typing import Any

Document = dict[str, Any]


def whole_table(top: Document, entry: Document) -> Document:
    """All keys of one table, from those at the top of the file and its entry."""
    table = top | entry
    if isinstance(table.get("changed_columns"), dict) and isinstance(table.get("columns"), dict):
        table["columns"] = table["columns"] | table.pop("changed_columns")
    if isinstance(table.get("without_columns"), list) and isinstance(table.get("columns"), dict):
        lacking = table.pop("without_columns")
        table["columns"] = {name: column for name, column in table["columns"].items() if name not in lacking}
    return table


def with_shared_keys_on_top(tables: list[Document]) -> Document:
    """The keys for the top of the file, with the entries under `tables` unless all tables have one form."""
    forms = _merged_by_form(tables)
    if len(forms) == 1:
        return _without_files(forms[0])
    # An entry cannot take a key away, so only those that all tables have can stand on top.
    keys = [key for key in _without_files(forms[0]) if all(key in form for form in forms)] if forms else []
    top = {key: _most_common([form[key] for form in forms]) for key in keys}
    if "columns" in top:
        widest = max((form["columns"] for form in forms), key=len)
        top["columns"] = max(top["columns"], widest, key=lambda columns: _tables_served(columns, forms))
    entries = [_entry(form, top) for form in forms]
    # What only one table takes from the top stands in its own entry.
    top = {key: value for key, value in top.items() if sum(key not in entry for entry in entries) > 1}
    return top | {"tables": [_entry(form, top) for form in forms]}


def _most_common(values: list[Any]) -> Any:
    return max(values, key=values.count)


def _tables_served(columns: Document, forms: list[Document]) -> int:
    """How many tables could take their columns from these, if these stood at the top."""
    return sum("columns" not in _entry({"columns": form["columns"]}, {"columns": columns}) for form in forms)


def _entry(table: Document, top: Document) -> Document:
    entry = {key: value for key, value in table.items() if key not in top or top[key] != value}
    columns, shared = entry.get("columns"), top.get("columns", {})
    if not columns or list(columns) != [name for name in shared if name in columns]:
        return entry
    del entry["columns"]
    differences = {
        "without_columns": [name for name in shared if name not in columns],
        "changed_columns": {name: column for name, column in columns.items() if column != shared[name]},
    }
    return entry | {key: value for key, value in differences.items() if value}


def _merged_by_form(tables: list[Document]) -> list[Document]:
    """Merge the tables that differ only in their `files`."""
    merged: list[Document] = []
    for table in tables:
        same_form = next((other for other in merged if _without_files(other) == _without_files(table)), None)
        if same_form is None:
            merged.append(table)
        else:
            same_form["files"] += table["files"]
    return merged


def _without_files(table: Document) -> Document:
    return {key: value for key, value in table.items() if key != "files"}
