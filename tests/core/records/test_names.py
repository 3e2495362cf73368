import pytest

from tests.support.records import document, records, rows, table

BUYS = "公司拟收购白鹭精密60%股权。"


@pytest.mark.parametrize(
    ("opening", "options", "name"),
    [
        ("", {"company": "松澜电子"}, "松澜电子"),
        ("", {"标题": "松澜电子：关于收购股权的公告"}, "松澜电子"),
        ("", {"company": "600123", "title": "松澜电子关于对外投资的公告"}, "松澜电子"),
        ("证券代码：600123 证券简称：松澜电子\n", {}, "松澜电子"),
        ("松澜电子股份有限公司（以下简称“公司”）召开董事会。", {}, "松澜电子股份有限公司"),
        ("财讯社3月5日丨松澜电子(600123.SH)公布，", {}, "松澜电子"),
        ("松瀾電子昨（5）日公告，", {}, "松瀾電子"),
        ("据*ST松澜周一晚间公告，", {}, "*ST松澜"),
    ],
)
def test_who_is_meant_by_the_company(opening, options, name):
    (row,) = table(document(opening + BUYS, **options))
    assert (row["sub-org"], row["sub-org name"], row["filer"]) == ("公司", name, name)


def test_a_company_that_is_never_named_is_not_guessed():
    (row,) = table(document(BUYS))
    assert (row["sub-org name"], row["filer"]) == ("", "")


@pytest.mark.parametrize(
    "definition",
    [
        "标的为苏州白鹭精密制造有限公司（以下简称“白鹭精密”）。",
        "标的为苏州白鹭精密制造有限公司(下称白鹭精密或标的公司)。",
        "标的为苏州白鹭精密制造有限公司（「白鷺精密」）。",
        "白鹭精密\t指\t苏州白鹭精密制造有限公司\n",
    ],
)
def test_a_short_name_is_resolved_and_its_span_stays_as_written(definition):
    (row,) = table(document(definition + BUYS))
    assert (row["obj-org"], row["obj-org name"]) == ("白鹭精密", "苏州白鹭精密制造有限公司")


@pytest.mark.parametrize("marked", ["鹭川电缆", "鹭川特缆", "公司全资子公司鹭川特缆"])
def test_a_subsidiary_that_acts_is_not_the_filer(marked):
    text = "鹭川电缆公告，公司全资子公司鹭川特缆中标电网项目，中标金额2亿元。"
    (row,) = table(document(text, f"0 中标 sub={marked} amount=2亿元"))
    assert (row["sub name"], row["filer"]) == ("鹭川特缆", "鹭川电缆")


def test_in_an_announcement_for_a_subsidiary_the_company_is_the_subsidiary():
    title = "代子公司松瀾(香港)有限公司公告取得股權"
    (row,) = table(document("本" + BUYS, company="松瀾電子", 主旨=title))
    assert (row["sub-org name"], row["filer"]) == ("松瀾(香港)有限公司", "松瀾電子")


def test_the_filer_does_not_pledge_what_its_holder_does():
    text = "公司近日接到股东周启明通知，其质押了300万股。"
    assert records(text, "0 质押", company="砚川科技") == rows(
        "质押 done sub=周启明 number=3000000"
    )


def test_each_item_of_a_digest_has_its_own_company():
    text = f"晚间公告\n沐岭电气：{BUYS}\n棠溪医药：公司拟收购百草药业65%股权。"
    assert [row["buyer"] for row in records(text)] == ["沐岭电气", "棠溪医药"]


def test_a_date_takes_its_year_from_the_document():
    text = "12月28日，海砚建设中标2亿元项目。"
    (row,) = records(text, "0 中标 sub=海砚建设 date=12月28日", date="2025-01-03")
    assert row["date"] == "2024-12-28"
