import re
import tracemalloc

import pytest

from tests.mdp.edges import edges_of
from verify.base.errors import InputError
from verify.mdp import limits
from verify.mdp.load import load_mdp
from verify.mdp.solution import solve_mdp

HEADER = "state,action,next_state,probability,reward\n"
ROWS = "1,wait,1,0.25,-1.5\n1,wait,2,0.75,0\n1,sell,3,1,1.125\n2,sell,3,1,4000\n"
CLEAN = HEADER + ROWS
EDGES = {
    ("1", "wait", "1"): (0.25, -1.5),
    ("1", "wait", "2"): (0.75, 0),
    ("1", "sell", "3"): (1, 1.125),
    ("2", "sell", "3"): (1, 4000),
    ("3", "(none)", "3"): (1, 0),
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(change):
    return "".join(change(line.split(",")) + "\n" for line in CLEAN.splitlines())


def write_table(delimiter):
    """The header is quoted, and has no cell for the rows' names."""
    rows = [[f'"{i}"', *row.replace("wait", '"wait"').split(",")] for i, row in enumerate(ROWS.split(), 1)]
    header = [f'"{name}"' for name in HEADER.strip().split(",")]
    return "".join(delimiter.join(cells) + "\n" for cells in [header, *rows])


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "shop.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_mdp(path, episodes="absorb", **options)

    return read


SAME = {
    "clean": CLEAN,
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and thousands": GERMAN.replace("4000", "4.000"),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands": CLEAN.replace("4000", '"4,000"'),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "aligned with spaces": each_line(lambda cells: "".join(f"{cell:>14}" for cell in cells)),
    "padded": CLEAN.replace(",", " ,  "),
    "quoted": each_line(lambda cells: ", ".join(f'"{cell}"' for cell in cells)),
    "header case": " State ,ACTION,Next State,Probability,Reward\n" + ROWS,
    "CRAAM names": "idstatefrom,idaction,idStateTo,probability,reward\n" + ROWS,
    "short names": "s,a,sp,p,r\n" + ROWS,
    "short names with a prime": "S,A,S',P,R\n" + ROWS,
    "a short name beside the full one": each_line(lambda cells: ",".join(["p", *cells])),
    "one model": "idoutcome," + HEADER + "".join(f"0,{row}\n" for row in ROWS.split()),
    "R's write.table": write_table(" "),
    "R's write.table with tabs": write_table("\t"),
    "R's write.table with commas": write_table(","),
    "R's write.table with no quotes": write_table(",").replace('"', ""),
    "commented header": "# " + CLEAN,
    "reordered columns": each_line(lambda cells: ",".join(cells[::-1])),
    "reordered rows": HEADER + "".join(ROWS.splitlines(keepends=True)[::-1]),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "empty columns": each_line(lambda cells: ",".join(["", *cells, "", ""])),
    "row numbers": "," + HEADER + "".join(f"{i},{row}\n" for i, row in enumerate(ROWS.split())),
    "title": 'The "shop; 2024, v2\nColumns: state, action, next_state, probability, reward\n\n' + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "comments": CLEAN + "# that is all, folks\n",
    "header again": CLEAN.replace("2,sell", HEADER + "2,sell"),
    "fractions": CLEAN.replace("0.25", "1/4").replace("0.75", "3/4").replace("1.125", "9/8"),
    "percent": CLEAN.replace("0.25", "25%").replace("0.75", "75%"),
    "a column of floats": CLEAN.replace("wait,2,", "wait,2.0,").replace(",3,", ",3.000000e+00,"),
    "a repeated edge": CLEAN.replace("2,sell,3,1,4000", "2,sell,3,0.5,3000\n2,sell,3,0.5,5000"),
    "totals": CLEAN + "Total,,,3,3999.625\n",
    "totals of one column": CLEAN + ",,Sum:,,3999.625\n",
    "totals with dashes": CLEAN + "Grand total,-,-,3,3999.625\n",
    "totals with no label": CLEAN + ",,,3,3999.63\n",
    "totals in another language": GERMAN + "Gesamt;;;3;3.999,63\n",
    "totals of every column": CLEAN + "5,waitwaitsellsell,9,3,3999.625\n",
    "a short row of totals": CLEAN + "Total: 4 rows\n",
    "subtotals": CLEAN.replace("2,sell", "1 Total,,,2,-0.375\n2,sell") + "2 Total,,,1,4000\n",
    "units": HEADER + ",,,,EUR\n" + ROWS,
    "units of every column": HEADER + "id,name,id,[0-1],k$\n" + ROWS,
    "a unit of 1": HEADER + "-,-,-,1,EUR\n" + ROWS,
    "units in percent": HEADER
    + ",,,%,$\n1,wait,1,25,-1.5\n1,wait,2,75,0\n1,sell,3,100,1.125\n2,sell,3,100,4000",
    "percent in the units and the cells": HEADER + ",,,%,$\n" + ROWS.replace("0.25", "25%"),
    "a fence": f"```csv\n{CLEAN}```\n",
    "a fence amid prose": f'Here it is:\n\n~~~\n{CLEAN}~~~\n\n"Sell" ends it, as you asked.\n',
    "a Markdown table": each_line(lambda cells: f"| {' | '.join(cells)} |").replace(
        "\n", "\n|---|:-:|---|--:|---|\n", 1
    ),
    "an accountant's minus": CLEAN.replace("-1.5", "(1.50)"),
    "a trailing minus": CLEAN.replace("-1.5", "1.5-"),
    "full-width digits": CLEAN.replace("-1.5", "－１．５").replace("0.75", "０．７５"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it(read, form):
    mdp = read(SAME[form])
    assert edges_of(mdp) == EDGES
    assert (mdp.name, mdp.states, mdp.start.tolist()) == ("shop.csv", ("1", "2", "3"), [1, 0, 0])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8-sig", "mac-roman"])
def test_a_named_encoding(read, tmp_path, encoding):
    mdp = read(GERMAN.replace("sell", "céder").replace("\n", "\r\n").encode(encoding), encoding=encoding)
    assert edges_of(mdp) == {(x, a.replace("sell", "céder"), y): edge for (x, a, y), edge in EDGES.items()}
    assert edges_of(load_mdp(f"{tmp_path}/shop.csv:encoding={encoding}", episodes="absorb")) == edges_of(mdp)


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("excel", "no encoding is named 'excel'"), ("hex", "no encoding is named"), ("utf-32", "not utf-32")],
)
def test_a_wrong_encoding_is_named(read, encoding, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, encoding=encoding)


def test_one_number_in_two_spellings_is_one_state_even_among_names(read):
    mdp = read(HEADER + "home,1,1e+05,1,0\n100000,1.0,100000,1,1", start="1E5")
    assert solve_mdp(mdp, 0.9).v == pytest.approx({"home": 9, "1e+05": 10})
    assert (mdp.actions, mdp.start.tolist()) == ((("1",), ("1",)), [0, 1])


def test_the_values_are_those_worked_by_hand(read):
    best = solve_mdp(read(CLEAN, start="2"), 0.5)
    assert best.v == pytest.approx({"1": (1500 - 0.375) / 0.875, "2": 4000, "3": 0})
    assert (best.policy["1"], best.start_value) == ("wait", pytest.approx(4000))


def test_another_column_is_ignored_aloud(read):
    mdp = read(HEADER.replace("\n", ",Remarks\n") + ROWS.replace("4000", '4000,"best, by far"'))
    assert edges_of(mdp) == EDGES
    assert "'Remarks' is ignored" in mdp.notes[0]


def test_totals_and_units_are_skipped_aloud(read):
    notes = read(HEADER + ",,,,EUR\n" + ROWS + "Total,,,3,").notes
    assert notes[:2] == (
        "Line 2 is taken for the columns' units: 'EUR'.",
        "Line 7 is taken for totals and skipped.",
    )


def test_a_state_may_be_named_total(read):
    mdp = read(HEADER + "a,sum,total,1,2\ntotal,-,a,1,2\n")
    assert edges_of(mdp) == {("a", "sum", "total"): (1, 2), ("total", "-", "a"): (1, 2)}


def test_parentheses_keep_the_files_decimal_mark(read):
    assert edges_of(read(GERMAN.replace("4000", "(4.000)")))["2", "sell", "3"] == (1, -4000)


def test_labels_stay_as_written(read):
    mdp = read(HEADER + '"1,1",<b>,"1,10",1,0\n01,=A1,e\u0301,1,0\né,a,#1,1,0\n#1,a,NA,1,0\n')
    assert mdp.states == ("1,1", "1,10", "01", "é", "#1", "NA")
    assert (mdp.actions[0], mdp.actions[2]) == (("<b>",), ("=A1",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.75", "0.825"), "line 2, state '1', action 'wait': .* sum to 1.075"),
        ("Title\n\n" + CLEAN.replace("3,1,4000", "3,0.5,4000"), "line 7, state '2'.* sum to 0.5"),
        (CLEAN.replace("0.75", "-0.75"), "line 3, .*-0.75 is not a probability .*sum is -0.5"),
        (CLEAN.replace("0.75", ""), "line 3, .*empty .*sum to 0.25"),
        (CLEAN.replace("0.75", "NaN"), "line 3, .*NaN .*sum to 0.25"),
        (CLEAN.replace("0.75", "04-Mar"), "line 3: the probability '04-Mar' is not a number"),
        (CLEAN.replace("4000", ""), "line 5: the reward is empty"),
        (CLEAN.replace("4000", "1e999999999"), "line 5, .*reward inf"),
        (CLEAN.replace("2,sell", ",sell"), "line 5: the state is empty"),
        (CLEAN.replace("-1.5", "-1,5"), "line 2 has a value in a column .*write a point"),
        (CLEAN.replace(",4000", ""), "line 5 has 4 of the 5 columns"),
        (CLEAN.replace("1,sell", '1,"sell'), "line 4 .*quotation"),
        (HEADER.replace(",", ";") + "0;0;0;1;1,250", "line 2: the reward 1,250 is ambiguous: write 1250 or"),
        (HEADER.replace(",", ";") + "0;0;0;1;1.250", "line 2: the reward 1.250 is ambiguous"),
        (HEADER + '0,0,0,1,"1,250"', "line 2: the reward 1,250 is ambiguous"),
        (GERMAN.replace("0,25", "0.25"), "line 4: the reward 1,125 is ambiguous"),
        (HEADER + "low,a,High,1,0\nhigh,a,low,1,1", "line 2: 'High' has no rows.* looks like 'high'"),
        (HEADER + "low,a,low,1,0\nLow,b,low,1,1", "line 3: 'Low' is never entered.* looks like 'low'"),
        (HEADER + "s 1,a,s1,1,0", "looks like 's 1'"),
        (HEADER + "1,a,01,1,0", "looks like '1'"),
        (CLEAN + "#2,wait,1,1,0", "line 6 may be a comment"),
        (HEADER + "#1,a,#1,1,0\n#1,b,#1,,0", "line 3, .*empty"),
        ("2,wait,1,1,0\n" + CLEAN, "line 1 holds an edge, but the header comes later"),
        ("idoutcome," + HEADER + "0,a,a,a,1,0\n1,a,b,a,1,0", "line 3: the column 'idoutcome' tells several"),
        (HEADER + "0,0,1,1,1,5\n1,0,0,1,1,5", "line 2 has a value in a column .*write a point"),
        (HEADER + "1,0,1,1,1,5\n1,1,1,1,1,5", "line 2 has a value in a column .*write a point"),
        (HEADER + '1000,a,"1,000",1,0', "looks like '1000'"),
        (HEADER + "1000,a,1.000,1,0", "looks like '1000'"),
        (HEADER + "0.5,a,0.50,1,0", "looks like '0.5'"),
        (CLEAN.replace("reward", "reward,Done"), "'Done' is not supported"),
        (CLEAN.replace("reward", "reward,Reward"), "two columns hold the reward"),
        (CLEAN.replace("reward", "cost"), "line 1: the header lacks reward"),
        (CLEAN + "Gesamt,,,3,17", "line 6 has no action and no next_state.*totals"),
        (CLEAN + "3,,,,3999.625", "line 6 has no action and no next_state"),
        (CLEAN + "total,sell,3,,5", "line 6, .*empty"),
        (HEADER + "0,go,1,one,ten\n" + ROWS, "line 2: the probability 'one' is not a number"),
        (HEADER + "0,go,9,1,ten\n" + ROWS, "line 2: the reward 'ten' is not a number"),
        (CLEAN + "```\n\n```\n3,wait,3,1,1\n", "line 9 holds an edge, but the fence on line 6"),
        (HEADER.replace(",", ";") + "0;0;0;1;(1,250)", "the reward -1,250 is ambiguous: write -1250 or"),
        (CLEAN.replace("wait,2", "Wait,2"), "line 3: the action 'Wait' looks like 'wait'"),
        (CLEAN.replace("wait,2", "wait,**2**"), "line 3: .* looks like '2'"),
        (HEADER + "low,a,<b>low</b>&nbsp;,1,0", "looks like 'low'"),
        (HEADER + "low,a,\x1b[32mlow\x1b[0m,1,0", "looks like 'low'"),
        (ROWS, "there is no header"),
        (HEADER, "no edges"),
        ("", "empty"),
        ("\ufeff\n \n", "empty"),
        (CLEAN.encode("utf-16"), "not UTF-8.*--encoding"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        (CLEAN.replace("sell", "céder").encode("cp1252"), "not UTF-8"),
        (bytes(range(256)), "not UTF-8"),
    ],
    ids=lambda value: "",
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, message):
    with pytest.raises(InputError, match=f"shop.csv: .*{message}"):
        read(text)


def test_states_that_differ_in_case_alone_may_both_be_real(read):
    assert read(HEADER + "a,go,A,1,0\nA,go,a,1,1").states == ("a", "A")


def test_actions_that_differ_in_case_alone_may_both_be_real(read):
    assert read(HEADER + "s,a,s,1,0\ns,A,s,1,1").actions == (("a", "A"),)


def test_a_point_is_decimal_between_commas(read):
    assert read(HEADER + "0,0,0,1,1.250").reward.tolist() == [1.25]


def test_too_many_lines_are_refused_before_any_is_read(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGES", 1000)
    with pytest.raises(InputError, match="too many edges"):
        read(HEADER + "not an edge\n" * 2000)


def test_memory_follows_the_edges(read):
    text = HEADER + "".join(f"{x},0,{(x + 1) % 5000},1,1\n" for x in range(5000))
    tracemalloc.start()
    try:
        mdp = read(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5000 * 2000  # one dense matrix would take 20 times this
    assert solve_mdp(mdp, 0.5).start_value == pytest.approx(2)
