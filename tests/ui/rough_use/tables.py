"""Small tables of every kind that the window takes, and a few that it must refuse."""


def _rows(header, row, count=24):
    return header + "\n" + "".join(row(i) + "\n" for i in range(count))


def _gap(i, every, value):
    return "NA" if i % every == 1 else value


TABLES = {
    "one.txt": "1 0\n2 1\n3 0\n4 1\n",
    "huge.csv": "a,b,y\n1e9,1e-9,no\n2e9,3e-9,yes\n3e9,2e-9,no\n1.5e9,2e-9,yes\n",
    "flat.csv": "a,b,c,y\n1,5,2,0\n2,5,4,1\n3,5,6,0\n4,5,8,1\n",
    "leak.csv": _rows("a,leak,y", lambda i: f"{i % 7},{i / 99 + i % 2},{i % 2}"),
    "levels.csv": _rows("g,x,y", lambda i: f"{'abc'[i % 3]},{i % 7},{i % 2}"),
    "words.csv": _rows("g,h,y", lambda i: f"{'abc'[i % 3]},{'uv'[i % 5 % 2]},{['no', 'yes'][i % 7 % 2]}"),
    "rare.csv": _rows("g,x,y", lambda i: f"{'z' if i == 3 else 'ab'[i % 5 % 2]},{i % 7},{i % 2}"),
    "gaps.csv": _rows(
        "g,x,z,y", lambda i: f"{_gap(i, 7, 'ab'[i % 3 % 2])},{_gap(i, 4, i % 7)},{i % 5},{i % 2}"
    ),
    "counts.csv": _rows("g,x,count,y", lambda i: f"{'abc'[i % 3]},{i % 7},{i % 5},{i % 2}"),
    "trials.csv": _rows("dose,killed,total", lambda i: f"{i / 2},{i + i % 3},12", 9),
    "four.csv": _rows("x,class", lambda i: f"{i % 7},{'pqrs'[i % 4]}"),
    "three.csv": _rows("g,x,class", lambda i: f"{'ab'[i % 2]},{i % 7 + i % 3},{'pqr'[i % 3]}"),
    "ten.csv": _rows("a,b,class", lambda i: f"{i % 10 + i % 3},{i % 7},{'klmnopqrst'[i % 10]}", 60),
    "bare.csv": _rows("g,y", lambda i: f"{'ab'[i == 3]},{i % 2}"),  # without that row, only an intercept
    "lone.csv": "1,2,1\n",
    "empty.csv": "",
}
# With these options a table opens as more than its plain columns.
OPTIONS = {"gaps.csv": {"fill": True}, "counts.csv": {"counts": "count"}}


def write_tables(folder):
    """Each has a shorter twin in `new`, to test on or to predict, in which level a has become d."""
    (folder / "new").mkdir()
    for name, text in TABLES.items():
        (folder / name).write_text(text, encoding="utf-8")
        twin = "".join(text.splitlines(keepends=True)[:9]).replace("\na,3", "\nd,3")
        (folder / "new" / name).write_text(twin, encoding="utf-8")
