"""ARFF and Orange: text formats that declare their columns."""

from lrgui.files.tables.reader import read_pasted


def test_arff_comments_quotes_and_escapes():
    table = read_pasted(
        r"""@relation r % about
        @attribute 'mother\'s 10\% age' numeric % years
        @attribute "home town" {'St John\'s', "a, b", '5%', NA} % where
        @attribute class {no,yes}
        @data % 4 rows
        1,'St John\'s',yes % it's checked, twice
        % 9,NA,no
        2, "a, b" , no
        ? '5%' no
        4,NA,?
        """
    )
    assert table.written_header() == ["mother's 10% age", "home town", "class"]
    assert table.preview(9) == [
        ["1", "St John's", "yes"],
        ["2", "a, b", "no"],
        ["", "5%", "no"],
        ["4", "NA", ""],
    ]
    assert table.columns[1].declared.levels == ("St John's", "a, b", "5%", "NA")
    assert (table.lines.tolist(), table.faults) == ([6, 8, 9, 10], ())


def test_arff_nominals_are_categories_even_if_they_look_like_numbers():
    head = "@relation r\n@attribute region {3,1.0,2}\n@attribute size {5kg,9kg}\n@attribute a real\n@data\n"
    table = read_pasted(head + "1.0,5kg,2\n3,9kg,4\n3,9kg,5\n")
    assert [(each.is_category, each.declared.levels) for each in table.columns] == [
        (True, ("3", "1", "2")),
        (True, ("5kg", "9kg")),
        (False, ()),
    ]
    assert table.preview(2) == [["1", "5kg", "2"], ["3", "9kg", "4"]]


def test_arff_weights_are_a_column_of_counts():
    rows = "1,no\n" * 500 + "2,yes,{5}\n3,no, {0} % none\n4,5,no\n"
    table = read_pasted("@relation r\n@attribute a real\n@attribute y {no,yes}\n@data\n" + rows)
    assert [column.declared.role for column in table.columns] == [None, None, "count"]
    assert table.preview(999)[-4:] == [["1", "no", "1"], ["2", "yes", "5"], ["3", "no", "0"], ["", "", ""]]


def test_orange_types_and_roles():
    rows = [
        "name|died|age|rank|size|n|old",
        "string|d|continuous|discrete|very\\ small big|c|c",
        "|class|unit=years|||weight|ignore",
        "Ann|0|31|2|big|4|1",
        "Bo|1|?|1|very small|2|0",
    ]
    table = read_pasted("\n".join(rows).replace("|", "\t"))
    assert table.written_header() == rows[0].split("|")
    assert table.preview(9) == [row.replace("?", "").split("|") for row in rows[3:]]
    assert (table.label_index, table.notes) == (1, ())
    roles = [each.declared.role for each in table.columns]
    assert roles == ["unused", None, None, None, None, "count", "unused"]
    assert [each.name for each in table.columns if each.declared.is_category] == ["died", "rank", "size"]
    assert table.columns[4].declared.levels == ("very small", "big")


def test_rows_of_letters_are_no_orange_header():
    assert read_pasted("a\tb\nc\td\nx\tm\nc\tm\n").row_count == 3
