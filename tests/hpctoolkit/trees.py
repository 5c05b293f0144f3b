"""Reading the rows of a report that is a tree."""


def descend(result, *names):
    """The row at the end of a path of names."""
    row = {"children": result["rows"]}
    for name in names:
        (row,) = [child for child in row["children"] if child["name"] == name]
    return row


def main_row(result):
    """Version 4 has an entry point above it."""
    first = result["rows"][0]
    return first if first["name"] == "main" else descend(result, "<program root>", "main")
