import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.formats.prose import assembled, plain_lines
from core.passages import split_passages
from tests.core.formats.files import passages, pdf, read, refusal, word_document


@pytest.mark.parametrize(
    "sentences",
    [
        ["营收13.56亿元，增长3.5%。", "毛利率如何？", "很好！"],
        ["他说：“我们将增持。”", "随后股价上涨。"],
        ["公司发布《业绩预增！公告》（详见附件。）后停牌。"],
        ["议案如下：1、收购甲公司；", "2、减持乙公司；", "（3）其他。"],
        ["甲减持2%；乙减持3%。"],
        ["见www.example.com/a?id=3的公告。"],
        ["甲" * 505 + "3.5亿元" + "乙" * 100],
        ["甲" * 200 + "；", "乙" * 200 + "。"],
        ["质\u200c押\ue456股份"],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    assert [span.of(text) for span in split_passages(text)] == sentences


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_one_result(encoding, end):
    text = "雲杉股份公告\n擬以12億元收購澄湖貿易51%股權。\n"
    assert read("a.txt", text.replace("\n", end).encode(encoding)) == read("a.txt", text)


def test_a_named_encoding_is_obeyed():
    assert read("a.txt", "收購".encode("big5"), encoding="big5")[0].text == "收購"
    assert "--encoding" in refusal("a.txt", "收购".encode("gbk"), encoding="utf-8")
    assert "nonesuch" in refusal("a.txt", "收购", encoding="nonesuch")


def test_spaces_stay_where_they_were():
    (document,) = read("a.txt", "\u3000\u3000ABC  Holdings增持\nModel 3 1.5万辆")
    assert passages([document]) == ["ABC  Holdings增持", "Model 3 1.5万辆"]
    assert document.passages[0].span.start == 2


@pytest.mark.parametrize(
    "lines",
    [
        ["青岚科技拟收购白鹭精密全部股权，交易作价6.8亿元"] * 4,
        ["青岚科技关于收购白鹭精密全部股权暨关联交易的公告", "本公司拟收购白鹭精密。"],
        ["1.事實發生日：民國112年07月17日及其後三個月內之任一日", "2.公司名稱：雲杉股份", "(1)無"],
        ["青岚科技今日公告，公司拟以现金收购白鹭精密全部股权。", "云杉股份减持"],
    ],
)
def test_lines_that_end_stay_apart(lines):
    assert passages(read("a.txt", "\n".join(lines))) == lines


@pytest.mark.parametrize(
    "lines",
    [
        ["5.發生緣由:本公司股務自明年起改委由臨江商業銀行代理，業已", "  經主管機關函覆准予備查。"],
        ["7.其他事項(若主體係屬公開發行公司，", "本則訊息同時符合", "重大影響之事項):無"],
        ["6.背書保證之總限額(仟元):", "384,099"],
        ["营收为13.56 亿", "元，同比增长。"],
        [
            "青岚科技今日公告，公司拟以现金方式收购白鹭精密的全部",
            "股权，交易完成后白鹭精密将成为公司的全资子公司并纳入",
            "合并报表。",
        ],
    ],
)
def test_wrapped_lines_are_rejoined(lines):
    assert passages(read("a.txt", "\r\n".join(lines))) == ["".join(map(str.strip, lines))]


def test_rows_and_axes_are_tabular():
    rows = ["营收\t21.3\t25.0", "0% 10% 20% 30%", "第一章 绪言........ 12"]
    found = read("a.txt", "\n".join(["营收增长12%。", *rows]))
    assert passages(found, tabular=True) == rows
    assert passages(found) == ["营收增长12%。"]


@given(st.text("甲乙1. \t\r\n，。；（）“”《a🚀\u3000") | st.text(), st.booleans())
def test_every_letter_is_in_exactly_one_passage(text, verbatim):
    joined, found = assembled(plain_lines(text), verbatim=verbatim)
    assert joined == text if verbatim else "".join(joined.split()) == "".join(text.split())
    covered = "".join(one.span.of(joined) for one in found)
    assert [*filter(str.isalnum, covered)] == [*filter(str.isalnum, text)]


def test_pdf_sentences_cross_lines_and_pages_without_their_headers():
    def page(number, *lines):
        body = [(x, 700 - 20 * row, text) for row, x, text in lines]
        return [(200, 800, "青岚科技 2026 年度报告"), *body, (280, 40, f"第 {number} 页 共 3 页")]

    found = read(
        "a.pdf",
        pdf(
            page(
                1,
                (0, 90, "一、概述"),
                (1, 90, "报告期内，公司实现营业收入 13.56 亿"),
                (2, 90, "元。"),
            ),
            page(
                2,
                (0, 90, "经董事会审议通过，公司拟以现金方式向栖霞投资收购白鹭"),
                (-1, 300, "图例"),
            ),
            page(3, (0, 90, "精密。"), (1, 90, "营收"), (1, 250, "21.3"), (1, 400, "25.0")),
        ),
    )
    assert [(one.page, one.span.of(found[0].text)) for one in found[0].passages] == [
        (1, "一、概述"),
        (1, "报告期内，公司实现营业收入 13.56 亿元。"),
        (2, "图例"),
        (2, "经董事会审议通过，公司拟以现金方式向栖霞投资收购白鹭精密。"),
        (3, "营收\t21.3\t25.0"),
    ]
    assert passages(found, tabular=True) == ["营收\t21.3\t25.0"]


def test_a_scanned_pdf_says_so():
    assert "scanned" in refusal("a.pdf", pdf([], [(280, 40, "2")]))


def test_word_reads_changes_as_accepted_and_tables_in_place():
    assert read("a.docx", word_document())[0].text.split("\n") == [
        "青岚科技拟以6.8亿元收购白鹭精密。",
        "项目\t2025\t2026E",
        "营收\t21.3\t25",
        "特此公告。",
    ]


def test_html():
    found = read(
        "a.html",
        """<meta charset=gbk><title>网站</title><nav>首页<script>1</script></nav>
        <table><tr><td><h1>收购公告</h1><p>青岚科技以\n <b>6.8</b>\n 亿元收购ABC\n Ltd。<br>
        &lt;b&gt;甲&lt;/b&gt;</p><table><tr><th>项目<th><th>2026E<tr><td>营收<td>1<td>2</table>
        </table><p style="display:none">隐藏</p>""".encode("gbk"),
    )
    assert passages(found) == ["收购公告", "青岚科技以6.8亿元收购ABC Ltd。", "<b>甲</b>"]
    assert passages(found, tabular=True) == ["项目\t\t2026E", "营收\t1\t2"]


def test_markdown():
    found = read(
        "a.md",
        "---\ntitle: x\n---\n# 点评\n**要点：**[青岚](http://a.example)增持。\n\n"
        "- *ST康美和*ST海润\n- 3~5亿元，增长10~20%\n\n|项目|2026E|\n|-|-|\n|营收|25|\n",
    )
    assert passages(found) == [
        "点评",
        "要点：青岚增持。",
        "*ST康美和*ST海润",
        "3~5亿元，增长10~20%",
    ]
    assert passages(found, tabular=True) == ["项目\t2026E", "营收\t25"]
