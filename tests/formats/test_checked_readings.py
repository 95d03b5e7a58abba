"""A reading is checked against the values. It is right, or it asks: it is never silently wrong."""

import io
import itertools
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from samples import assert_edges, edge_set


def zipped(**files):
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, text in files.items():
                archive.writestr(name if "." in name else f"{name}.csv", text)
        return buffer.getvalue()


def roster(graph, **columns):
    """A row for each ordered pair, with a column of 0 and 1 for each of the graphs."""
    pairs = list(itertools.product(graph, graph))
    table = pd.DataFrame(pairs, columns=["ego", "alter"])
    return table.assign(
        **{name: [int(one.has_edge(*pair)) for pair in pairs] for name, one in columns.items()}
    )


def arcs(graph):
    return {(int(u), int(v)) for u, v, _ in edge_set(graph)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("spelled", [{}, {0: "no", 1: "yes"}, {0: ""}, {0: "NA"}], ids=str)
def test_a_roster_of_all_pairs_gives_just_its_ties(seed, spelled, read):
    truth = nx.gnp_random_graph(9, 0.3, seed, directed=True)
    table = roster(truth, asks=truth)
    graph = read(table.assign(asks=table["asks"].map(lambda one: spelled.get(one, one))).to_csv(index=False))
    assert (graph.directed, graph.n, arcs(graph)) == (True, 9, set(truth.edges))


def test_a_roster_of_mutual_ties_is_undirected_and_its_zeros_can_be_kept(read):
    truth = nx.cycle_graph(6)
    text = roster(truth, weight=truth).to_csv(index=False)
    assert (read(text).directed, arcs(read(text))) == (False, set(truth.edges))
    assert read(text, zeros="keep").m == 15


def test_each_column_of_a_roster_is_a_kind(read):
    advice, lunch = (nx.gnp_random_graph(8, 0.3, seed, directed=True) for seed in (1, 2))
    table = roster(advice, advice=advice, lunch=lunch)
    graph = read(table.to_csv(index=False))
    assert (arcs(graph.only("advice")), arcs(graph.only("lunch"))) == (set(advice.edges), set(lunch.edges))
    with pytest.raises(nl.InputError, match=r"lists every pair.*option weight"):
        read(table.assign(lunch=np.arange(64) % 5).to_csv(index=False))
    often = read(table.assign(lunch=table["lunch"] * 3).to_csv(index=False)).only("lunch")
    assert (arcs(often), set(often.weights)) == (set(lunch.edges), {3})


def test_a_zero_in_a_log_or_a_distance_stays_a_tie(read):
    rng = np.random.default_rng(0)
    log = pd.DataFrame(rng.integers(0, 4, (300, 3)), columns=["payer", "payee", "amount"])
    assert len(read(log.to_csv(index=False)).records) == 300
    roads = "from,to,km\n" + "".join(f"{u},{v},{u * v}\n" for u, v in itertools.combinations(range(5), 2))
    assert read(roads, weight="km").m == 10


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("from,to,trips\na,b,9\nb,a,2\na,c,4\nc,a,7\n", "a>b:9 b>a:2 a>c:4 c>a:7"),
        ("a b\nb a\nb c\nc b\nc d\n", "a>b b>a b>c c>b c>d"),
        ("a b 5\nb a 3\n", "a>b:5 b>a:3"),
        (
            "from,to,mood\na,b,warm\nb,a,cold\na,c,cold\nc,a,cold\nb,c,warm\nc,b,warm\n",
            "a>b b>a a>c c>a b>c c>b",
        ),
        ("id,from,to\n1,a,b\n2,b,a\n3,a,c\n4,c,a\n", "a-b a-c"),
        ("from,to,from_team,to_team\na,b,x,y\nb,a,y,x\na,c,x,y\nc,a,y,x\n", "a-b a-c"),
        ("Source,Target,Type\na,b,Dirigida\n", "a>b"),
        ("from,to,kind\na,b,x\nb,a,y\nb,c,x\nc,b,y\n", "a-b b-c"),
        ("source,target,date\na,b,2020-01-01\nb,c,\nc,d,\nb,a,\n", "a-b b-c c-d"),
        (",b,d\na,1,0\nb,0,2\nc,3,0\nd,4,0\n", "a>b:1 b>d:2 c>b:3 d>b:4"),
        ("grantor.code,grantee.code\na,b\n", "a>b"),
        ("Source,Target,Type\na,b,Non orienté\nb,a,Non orienté\nb,c,Non orienté\n", "a-b b-c"),
    ],
)
def test_direction_is_kept_wherever_it_says_something(text, edges, read):
    assert_edges(read(text), edges)


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("start_time,end_time,who,whom\n1.5,2.5,a,b\n2.5,3.5,b,c\n", "a-b b-c"),
        ("start_lat,end_lat,start_dock,end_dock\n40.1,41.7,a,b\n41.7,42.9,b,c\n", "a-b b-c"),
        ("basketId,itemId,qty\n71,1,2\n71,2,1\n72,2,2\n72,3,3\n", "71-1 71-2 72-2 72-3"),
        ("from,to,from_id,to_id\nAl,Bo,1,2\nAl,Cy,3,4\n", "1-2 3-4"),
        ("shopper,record\ns1,r4\ns2,r4\ns2,r5\n", "s1-r4 s2-r4 s2-r5"),
        ("#Pair\tGene A\tGene B\tSize\tLab\n9\t1\t2\t70\tx\n8\t2\t3\t80\ty\n7\t3\t1\t90\tx\n", "1-2 2-3 1-3"),
        (",,Looks,\nWho,Whom,Shade,Remark\n1,2,,hi\n2,3,,ho\n", "1-2 2-3"),
        ("writer,answered\n7,8.0\n8,9.0\n9,7.0\n7,9.0\n9,\n", "7-8 8-9 7-9"),
        ("p q r\tt\n1 2 5\t0.5\n2 3 6\t0.7\n", "1-2 2-3"),
        ("from_name,to_name,from_mail,to_mail\nAl,Bo,a@x,b@x\nAlan,,a@x,c@x\n", "a@x-b@x a@x-c@x"),
        ("from,to\n['a'],['b; c']\n['b'],[]\n['c'],\"['b', 'd']\"\n", "a-b a-c c-b c-d"),
        ("from,to\nAda,NA\nNA,Ada\nAda,Ben\n", "Ada-Ben"),
        ("from,to\na,b\nb,c\n\nSource: our own survey\n", "a-b b-c"),
    ],
)
def test_the_values_pick_the_ends(text, edges, read):
    assert_edges(read(text), edges)


@pytest.mark.parametrize(
    "table",
    [
        {"east": np.arange(30) / 7, "north": np.arange(30) / 3 + 0.01},
        {"pupil": [f"p{n // 2}" for n in range(30)], "passed": [0, 1] * 15, "mark": np.arange(30) / 7},
        {
            "code": [f"c{n}" for n in range(30)],
            "town": [f"t{n}" for n in range(30)],
            "area": np.arange(30) / 7,
        },
        {"level1": list("abcd") * 20, "level2": list("xxyy") * 20, **dict.fromkeys("pqr", np.arange(80) / 7)},
        {
            "added": [0, 1, 1, 5] * 10,
            "cut": [0, 1, 5, 0] * 10,
            "file": list("abcde") * 8,
            "by": list("xy") * 20,
        },
    ],
    ids=["amounts", "flags", "an id and its name", "a class", "counts"],
)
def test_ends_that_would_give_nonsense_are_asked_about(table, read):
    with pytest.raises(nl.InputError, match=r"are unlikely.*option source"):
        read(pd.DataFrame(table).to_csv(index=False))


def test_user_1_is_not_film_1(read):
    graph = read("userId,movieId,rating\n1,1,4\n1,2,5\n2,1,3\n3,2,1\n")
    assert (graph.n, graph.m, graph.self_loops) == (5, 4, 0)


@pytest.mark.parametrize("gap", ["", "NULL", "NA", "\\N", "#N/A"])
def test_a_row_without_an_end_is_no_tie_and_its_other_end_a_node(gap, read):
    graph = read(f"sender,recipient\nAda,Ben\nCleo,{gap}\nBen,Dirk\n")
    assert (list(graph.ids), graph.m) == (["Ada", "Ben", "Cleo", "Dirk"], 2)
    assert "line 3" in graph.notes[0]


def test_namibia_is_a_node_and_a_line_with_another_separator_is_refused(read):
    assert_edges(read("from,to\nZA,NA\nBW,ZA\n"), "ZA-NA BW-ZA")
    assert_edges(read("from,to\nAda,NULL\nAda,Ben\n", nobody=""), "Ada-NULL Ada-Ben")
    with pytest.raises(nl.InputError, match=r"Line 4.*another separator"):
        read("from,to\na,b\nb,c\nc;a\n")


@pytest.mark.parametrize("heads", [["", "1", "1", "3"], ["NULL", "1", "1", "3"], ["", "1.0", "1.0", "3.0"]])
def test_an_org_chart_points_to_each_manager(heads, read):
    staff = {"StaffID": [1, 2, 3, 4], "Grade": [3, 2, 2, 1], "Born": ["1970-05-13"] * 4, "ManagerID": heads}
    graph = read(pd.DataFrame(staff).to_csv(index=False))
    assert_edges(graph, "2>1 3>1 4>3")
    assert (graph.roles.time, graph.nodes["Grade"].tolist()) == (None, [3, 2, 2, 1])


def test_fathers_and_mothers_are_two_kinds(read):
    graph = read("name,father,mother\nAl,,\nBea,,\nCy,Al,Bea\nDi,Al,\n")
    assert_edges(graph.only("father"), "Cy>Al Di>Al")
    assert_edges(graph.only("mother"), "Cy>Bea")


def test_a_person_in_a_mail_log_is_their_address(read):
    graph = read(
        "From,To,CC,Bcc\n"
        '"Moss, Kim <Kim@x.org>","Lee Roy <lee@x.org>; ""Ott; Jo"" <jo@x.org>",,\n'
        "lee@x.org,,kim@x.org,'jo@x.org'\n"
        "jo@x.org,,,\n",
        directed=True,
    )
    assert_edges(graph, "Kim@x.org>lee@x.org Kim@x.org>jo@x.org lee@x.org>Kim@x.org lee@x.org>jo@x.org")
    assert graph.records["field"].tolist() == ["To", "To", "CC", "Bcc"]
    assert graph.nodes["name"].tolist() == ["Moss, Kim", "Lee Roy", "Ott; Jo"]


def test_rounded_ids_and_unanswered_rows_come_first_in_the_notes(read):
    assert "'9.87E+17'" in read("# ids\nfrom,to\n9.87E+17,5\n5,6\n").notes[0]
    assert "NA in the row of 'q'" in read(",p,q,r\np,0,1,0\nq,NA,0,NA\nr,1,1,0\n").notes[0]


def test_the_names_that_r_gives_columns_are_still_the_rows(read):
    assert_edges(read(",Mary.Jo,X7up,Zoë\nMary/Jo,0,1,0\n7up,1,0,1\nZoë,0,1,0\n"), "Mary/Jo-7up 7up-Zoë")
    assert_edges(read(",V1,V2,V3\n1,0,1,0\n2,1,0,1\n3,0,1,0\n"), "1-2 2-3")


def test_a_nodexl_workbook_states_its_direction_on_a_sheet_of_settings(tmp_path):
    sheets = {
        "Edges": [
            ["", "", "Other Columns"],
            ["Vertex 1", "Vertex 2", "Edge Weight"],
            ["a", "b", 3],
            ["b", "c", 1],
        ],
        "Vertices": [
            ["", "Labels", "Other"],
            ["Vertex", "Label", "Age"],
            ["a", "A", 30],
            ["b", "B", 41],
            ["c", "C", 9],
        ],
        "Overall Metrics": [["Graph Metric", "Value"], ["Vertices", 3]],
        "Misc": [["Kinds", "Per-Workbook Setting", "Value"], ["x", "Graph Directedness", "Directed"]],
    }
    with pd.ExcelWriter(path := tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
        book.sheets["Misc"].hide()
    graph = nl.read(path)
    assert_edges(graph, "a>b:3 b>c:1")
    assert graph.nodes["Age"].tolist() == [30, 41, 9]


def test_files_with_the_same_columns_are_stacked(read):
    months = zipped(may="from,to,date\na,b,2020-05-01\n", june="from,to,date\nb,c,2020-06-01\n")
    assert_edges(read(months, "log.zip"), "a>b b>c")
    assert_edges(read(months, "log.zip", sheet="june.csv"), "b>c")
    relations = read(zipped(trade="from,to\na,b\n", war="from,to\na,b\nb,c\n"), "ties.zip")
    assert relations.kinds == ["trade.csv", "war.csv"]


def test_interviews_that_each_count_from_1_stay_apart(read):
    ties = "from,to,networkCanvasSourceUUID,networkCanvasTargetUUID\n1,2,{0}1,{0}2\n"
    people = "nodeID,networkCanvasUUID,age\n1,{0}1,30\n2,{0}2,40\n"
    files = {f"{ego}_edgeList_Knows": ties.format(ego) for ego in "pq"}
    files |= {f"{ego}_attributeList_Person": people.format(ego) for ego in "pq"}
    files["q_edgeList_Likes"] = ties.format("q").replace("UUID\n", "UUID,much\n").replace("q2\n", "q2,yes\n")
    graph = read(zipped(**files), "study.zip")
    assert_edges(graph, "p1-p2 q1-q2")
    assert (graph.kinds, graph.nodes["age"].tolist()) == (["Knows", "Likes"], [30, 40, 30, 40])


def test_neo4j_headers_may_stand_in_files_of_their_own(read):
    files = {
        "cats-header": "id:ID(Cat-ID),name\n",
        "cats": "1,Tom\n2,Kit\n",
        "toys_header": "id:ID(Toy-ID),name\n",
        "toys-part1": "1,Ball\n",
        "likes-header": ":START_ID(Cat-ID),:END_ID(Toy-ID),:TYPE\n",
        "likes": "1,1,LIKES\n2,1,LIKES\n",
    }
    graph = read(zipped(**files), "db.zip")
    assert (graph.directed, sorted(graph.nodes["name"]), graph.m) == (True, ["Ball", "Kit", "Tom"], 2)


def test_node_tables_share_a_column_and_prose_is_none_of_them(read):
    files = {
        "edges": "from,to\n1,2\n2,300\n300,4\n",
        "nodes-firms": "id,name,land\n1,Acme,Peru\n2,Bolt,Chad\n",
        "nodes-people": "id,name\n300,Ada\n4,Ben\n",
        "summary.txt": "firms: 2,000 or so\nlinks: 41,300\nmade last spring\n",
    }
    assert read(zipped(**files), "leak.zip").nodes["type"].tolist() == ["firms", "firms", "people", "people"]
    nodes = read(zipped(**files), "leak.zip", network="edges").nodes
    assert (list(nodes), nodes["name"].tolist()) == (["name", "land"], ["Acme", "Bolt", "Ada", "Ben"])


def test_counts_that_share_small_numbers_are_no_ends(read):
    rng = np.random.default_rng(0)
    league = pd.DataFrame(itertools.permutations("ABCDEF", 2), columns=["host", "guest"])
    league[["shots", "saves", "fouls"]] = rng.integers(0, 25, (30, 3))
    league.insert(0, "date", pd.date_range("2020-01-01", periods=30))
    league.insert(0, "division", "North")
    graph = read(league.to_csv(index=False))
    assert (sorted(graph.ids), len(graph.records)) == (list("ABCDEF"), 30)


def test_the_id_of_a_post_that_is_answered_is_no_time(read):
    graph = read("from,to,date,In-Reply-To ID\na,b,2015-05-11,597712345678901234\nb,c,2015-05-12,\n")
    assert (graph.roles.time, graph.roles.end) == ("date", None)


def test_a_table_of_ids_elsewhere_describes_the_films_that_users_rate(read):
    ratings = "userId,movieId,rating\n" + "".join(f"{n % 4},{n},3\n" for n in range(24))
    links = "movieId,otherId\n" + "".join(f"{n},{n + 5000}\n" for n in range(24))
    graph = read(zipped(links=links, ratings=ratings), "films.zip")
    assert (graph.n, graph.m, graph.nodes.loc["movieId 2", "otherId"]) == (28, 24, 5002)


def test_a_slip_or_a_total_does_not_change_what_a_table_is(read):
    assert_edges(read("name,id,boss,job\nAda,1,,x\nBen,2,1,y\nCy,3,1,y\nTotal,6,2,\n"), "2>1 3>1")
    assert_edges(read("trips,from,to\n9,a,b\n2,b,a\n4,a,c\n7,c,a\n"), "a>b:9 b>a:2 a>c:4 c>a:7")
    ring = nx.cycle_graph(4)
    with pytest.raises(nl.InputError, match="'#REF!' is not a number"):
        read(roster(ring, asks=ring).to_csv(index=False).replace("0,1,1", "0,1,#REF!"))


def test_a_list_for_gephi_has_whole_ids_and_a_delivery_year_is_a_time(read):
    graph = read("Source,Target,Type,Delivery year\na,b;c,Directed,1999\nb,c,Directed,2004\n")
    assert (list(graph.ids), graph.roles.time) == (["a", "b;c", "b", "c"], "Delivery year")


@pytest.mark.parametrize("sizes", [(300, 20), (15, 20)])
def test_two_things_that_each_count_from_1_are_not_fused(sizes, read):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(1, np.add(sizes, 1), (120, 2)), columns=["plant", "insect"])
    with pytest.raises(nl.InputError, match="the same nodes, or two kinds"):
        read(table.to_csv(index=False))
    assert read(table.to_csv(index=False), network="two_mode").n == table.nunique().sum()
    assert read(table.to_csv(index=False), network="edges").n == table.stack().nunique()
    for names in (["i", "j"], ["id1", "id2"], ["user", "friend"], ["page", "linked page"], ["from", "to"]):
        assert read(table.to_csv(index=False, header=names)).n == table.stack().nunique()


def test_a_header_may_name_its_columns_in_the_plural(read):
    graph = read("actors,films\nAda Lee,Dawn\nBen Orr,Dawn\nAda Lee,Dusk\n")
    assert set(graph.ids) == {"Ada Lee", "Ben Orr", "Dawn", "Dusk"}


@pytest.mark.parametrize("none", ["inf", "Inf", "∞"])
def test_a_matrix_with_infinite_cells_holds_distances(none, read):
    truth = nx.path_graph("abcde")
    nx.set_edge_attributes(truth, dict(zip(truth.edges, [3.5, 0, 700, 2], strict=True)), "km")
    graph = read(nx.to_pandas_adjacency(truth, weight="km", nonedge=np.inf).to_csv().replace("inf", none))
    assert set(graph.edges[["source", "target", "distance"]].itertuples(index=False)) == set(
        truth.edges(data="km")
    )


def test_codes_join_the_rows_whose_names_are_spelled_differently(read):
    trips = "from_name,from_id,to_name,to_id\nPost,1,Main,2\nMain,2,Kearny,3\nKearny,3,Post,1\n"
    stations = "station_id,name,docks\n1,Post,10\n2,Main,20\n3,Kearney,30\n4,Bay,40\n"
    graph = read(zipped(edges=trips, nodes=stations))
    assert graph.nodes["docks"].to_dict() == {"Post": 10, "Main": 20, "Kearny": 30, "Bay": 40}


@pytest.mark.parametrize("marks", ["\t ", "  ", ",,"])
def test_row_numbers_without_a_header_are_no_end(marks, read):
    truth = nx.connected_watts_strogatz_graph(40, 4, 0.2, seed=1)
    text = "".join(f"{row}{marks[0]}{u}{marks[1]}{v}\n" for row, (u, v) in enumerate(truth.edges, 1))
    graph = read(text, directed=True)
    assert (arcs(graph), graph.weights.sum()) == (set(truth.edges), 80)


def test_a_list_with_one_row_for_each_node_keeps_its_first_column(read):
    rows = [(child, child // 2, child % 7 + 1) for child in range(2, 60)]
    graph = read("".join(f"{child} {parent} {weight}\n" for child, parent, weight in rows), directed=True)
    assert arcs(graph) == {row[:2] for row in rows}


def test_ends_that_are_numbered_alike_beat_a_column_that_shares_their_numbers(read):
    truth = nx.gnp_random_graph(14, 0.5, seed=2, directed=True)
    rows = "".join(f"{row // 4},{u},{row % 3},{v}\n" for row, (u, v) in enumerate(truth.edges))
    assert arcs(read("minute,player1,zone,player2\n" + rows)) == set(truth.edges)


def test_columns_that_leave_most_rows_out_are_not_taken_for_the_ends(read):
    lands = ["NL", "DE", "FR", "IT", "ES"]
    firms = [f"Firm {row},{lands[row // 10 % 5]}" if row % 10 == 0 else "," for row in range(200)]
    rows = [
        f"{firm},Holder {row % 37},Unit {row % 91},{lands[row % 7 % 5]}\n" for row, firm in enumerate(firms)
    ]
    with pytest.raises(nl.InputError, match="empty in most rows"):
        read("Company,Country,Shareholder,Subsidiary,Subsidiary country\n" + "".join(rows), "owners.csv")


def test_a_source_that_heads_a_block_holds_for_all_its_rows(read):
    truth = nx.gnp_random_graph(12, 0.4, seed=3, directed=True)
    table = nx.to_pandas_edgelist(truth).astype(str)
    text = table.assign(source=table["source"].mask(table["source"].duplicated())).to_csv(index=False)
    assert arcs(read(text)) == set(truth.edges)
    assert len(read(text, nobody="").records) == table["source"].nunique()


def test_roots_among_the_rows_get_no_parent_from_above(read):
    graph = read("parent,child\na,b\n,a\n,c\n,d\na,e\n,f\n,g\nc,h\n")
    assert (graph.n, graph.m) == (8, 3)
    assert read("parent,child\na,b\n,c\n,d\nc,h\n,a\n,g\n").m == 2


@pytest.mark.parametrize("name", ["trade.xlsx", "trade.csv"])
def test_a_remark_beside_the_table_is_a_column_without_a_name(name, tmp_path):
    table = pd.DataFrame(
        {"from": [*"abcd"], "to": [*"bcde"], "weight": [1, 2, 3, 4], "": ["sum: 10", "", "", ""]}
    )
    (table.to_csv if name.endswith("csv") else table.to_excel)(tmp_path / name, index=False)
    graph = nl.read(tmp_path / name)
    assert graph.weights.tolist() == [1, 2, 3, 4]
    assert graph.records["column 4"].dropna().tolist() == ["sum: 10"]
    assert graph.notes[0].startswith("Line 2 goes beyond the header")


def test_a_name_split_over_two_cells_of_a_sheet_is_no_remark(tmp_path):
    rows = [["from", "to", ""], ["a", "b", ""], ["Orr", "Ben", "a"], ["b", "c", ""], ["c", "d", ""]]
    pd.DataFrame(rows).to_excel(tmp_path / "split.xlsx", index=False, header=False)
    with pytest.raises(nl.InputError, match="split over two cells"):
        nl.read(tmp_path / "split.xlsx")


@pytest.mark.parametrize("end", ["", ","])
@pytest.mark.parametrize("place", range(4))
def test_a_comma_in_a_name_is_no_remark_beside_the_table(end, place, read):
    rows = ["a,b", "b,c", "c,d"]
    rows.insert(place, "Orr, Ben,a")
    with pytest.raises(nl.InputError, match="without quotes"):
        read("".join(f"{row}{end}\n" for row in ["from,to", *rows]))


def test_pajek_vertices_may_have_numbers_of_their_own(read, tmp_path):
    truth = nx.gnp_random_graph(30, 0.2, seed=4)
    nx.set_node_attributes(truth, {node: str(900 - 7 * node) for node in truth}, "id")
    nx.write_pajek(truth, tmp_path / "own.net")
    graph = nl.read(tmp_path / "own.net")
    assert set(map(frozenset, arcs(graph))) == set(map(frozenset, truth.edges))


def test_gml_may_have_a_backslash_before_a_quote(read):
    nodes = r'node [ id 1 says "a \"big\" one" ] node [ id 2 says "C:\data\" ] node [ id 3 says "\"Hi\""]'
    graph = read(f"graph [ {nodes} edge [ source 1 target 2 ] ]", "quotes.gml")
    assert graph.nodes["says"].tolist() == ['a "big" one', "C:\\data\\", '"Hi"']


@pytest.mark.parametrize("rows", [6, 60])
def test_those_whom_nobody_referred_get_no_referrer_from_above(rows, read):
    lines = [f"{f'paper {row}' * (row % 3 == 0)},user {row}\n" for row in range(rows)]
    assert read("from,to\n" + "".join(lines), "referrals.csv").m == rows // 3


def edges_in_groups(graphs, name):
    rows = [f"{group},{u + 1},{v + 1}\n" for group, graph in enumerate(graphs, 1) for u, v in graph.edges]
    return f"{name},source,target\n" + "".join(rows)


def test_ids_that_start_again_in_each_group_are_asked_about(read):
    books = [nx.connected_watts_strogatz_graph(size, 4, 0.3, seed=size) for size in (7, 15, 10, 20)]
    text = edges_in_groups(books, "book_id")
    with pytest.raises(nl.InputError, match="start again for each 'book_id'"):
        read(text)
    assert nx.is_isomorphic(read(text, within="book_id").to_networkx(), nx.disjoint_union_all(books))
    assert read(text, within="").n == 20
    assert read(edges_in_groups(books, "wave")).n == 20


def test_groups_of_the_same_nodes_are_not_asked_about(read):
    rounds = [nx.connected_watts_strogatz_graph(12, 4, 0.3, seed=seed) for seed in range(4)]
    assert read(edges_in_groups(rounds, "round")).n == 12
