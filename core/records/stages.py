"""The stage of a mention, from the words around its trigger."""

import re
from enum import Enum

from core.labels import Event, Stage
from core.numerals.reading import folded_text
from core.records.wording import DEAL, IN_COURT, wording
from core.spans import Span


class Cue(Enum):
    """What the words say. They may say nothing, or that there is no event at all."""

    PLANNED = Stage.PLANNED
    DONE = Stage.DONE
    DENIED = Stage.DENIED
    ENDED = Stage.ENDED
    SILENT = "silent"
    VOID = "void"  # promised not to happen, ruled out, or supposed

    @property
    def stage(self) -> Stage:
        return {Cue.SILENT: Stage.DONE, Cue.VOID: Stage.DENIED}.get(self) or Stage(self.value)


SUPPOSING = (
    r"如果|假[如设]|倘若?|若(?!干)|一旦|是否|能否|(?:^|[,;(])如(?=[未不能因有无公本上](?![所述]))"
)
DENIAL = re.compile(
    r"不属实|不实(?![施行际])|否认|辟谣|谣[言传]|子虚乌有|误[传读]|与事实不符|并无此事|纯属(?:臆测|虚构|捏造)|绝无此事"
)

_CLAUSE_END = re.compile(r",(?!\d{3})|[;。\t\n]")
# These read the trigger's clause, in which the trigger itself is written as §.
_PROMISE = re.compile(
    r"承诺.*不(?![超低少高]).*§|不(?:(?:会|得|予|能|存在|涉及|构成|触[及发]|对外|主动|进行|以任何|通过|直接)"
    r".{0,16}|(?:转让|减持|质押|出售)[或、].{0,8})?§"
)
_NO_PLAN = re.compile(
    r"(?:没有|[暂并尚]?无|未有|不存在).{0,12}§.{0,16}(?:计划|打算|意[向愿图])|(?:无意|并未|从未|未曾|未能).{0,8}§"
)
_RULED_OUT = re.compile(
    r"(?:(?:没有|并无|未(?:涉及|触[及发]|发生|设[定置]))[^§]{0,30}|(?:豁免|免于|禁止|限制(?!性)|无需).{0,12}"
    r"|(?<!尚)未(?:被|实施|进行|通过.{2,10})?|无(?:逾期|违规|对外)*|面临.{0,6}|(?:(?<![许认])可(?:以|在|于|向)|有权).{0,20}|具备.{0,2}|放弃优先|质押式|[逆正]|项目总|总(?=§(?:[额约为达\d])))§"
    r"|§(?:者|收益|权人|管理|机[会构]|价值|义务|情形|条件|理财|咨询|(?:转换)?公司债|[^,。]{0,8}风险(?!提示))"
)
_SUPPOSED = re.compile(rf"(?:{SUPPOSING})[^,;\t]*§|(?:风险提示:|经营范围).*§|[,;]则[^,]*§")
_ENDS = r"终止|解除(?!限售|锁定|冻结)|取消|放弃|撤[回销]|中止|停止|不再"
_ENDED = re.compile(
    rf"(?<!不可)(?<!至)(?<!至办理)(?<!未)(?:{_ENDS})(?:(?![再又并后就]|重新|继续|[及和]§).){{0,30}}§"
    r"|§(?:.{0,8}(?:已经?|被|提前|宣告|最终)|计划|事项|协议|合同|登记|责任|案)?(?:终止|解除|告吹|失败|流产|取消|撤回)(?!日)"
    r"|§(?:计划)?(?:期[限间]|时间)已?届满"
)
_ENDINGS = {
    "质押": re.compile(rf"{_ENDED.pattern}|§[^至]*的[^至]*(?:解除|解押|解质|(?<!延期)(?<!回)购回)"),
    "起诉": re.compile(r"撤回.{0,10}§|§.{0,8}撤[回诉]"),  # what a suit asks to have ended is not
    "判决": re.compile(r"§.{0,4}被撤销"),
}
_PLANNED = (
    r"(?<![模虚])拟|计划|预计|将(?:[于以在会向为对与从按]|根据|通过|继续|提起|出资|[斥耗]资|\w{0,2}§)|有意|筹划|意向|考虑|欲|准备|打算"
    r"|寻求|同意|有望|尚未|暂未|预§|传闻|传言|[据网]传|传出|审议|董事会通过|提议|洽[谈购]|商讨|将.{0,4}用于|决[议定]"
)
_STILL_TO_COME = re.compile(
    r"§(?:计划|意向|预案|草案|方案|候选|.{0,4}(?:完成|实施)后|.{0,12}(?:议案|尚[需须]|须待))"
)
_FINISHED = re.compile(r"§(?:了|[^将未拟待预]{0,8}(?:完毕|完成)(?![后前时的]))")
_LAST_CUE = re.compile(
    rf".*(?:(?P<planned>{_PLANNED})|(?<!未)(?P<done>已(?!发行|就|聘|停牌|披露|公告|经?董事会)|完成|累计|成功))(?:.*§|(?<=§))"
)
_AGREED = re.compile(r"签[署订].{0,24}(?:协议|意向书)")


def cue_of(text: str, sentence: Span, event: Event) -> Cue:
    folded, family = folded_text(text), wording(event.type).family
    before = folded[max(sentence.start, event.trigger.start - 200) : event.trigger.start]
    after = folded[event.trigger.end : min(sentence.end, event.trigger.end + 200)]
    trigger = event.trigger.of(folded)
    # A person or a model may have marked 解除质押 or 拟收购 whole.
    if found := re.match(rf"{_ENDS}|解(?=[押质])|撤(?=诉)|拟|预", trigger):
        before += {"解": "解除", "撤": "撤回"}.get(found[0], found[0])
    clause = f"{_CLAUSE_END.split(before)[-1]}§{_CLAUSE_END.split(after)[0]}"
    if DENIAL.search(before + after) and family not in IN_COURT:
        return Cue.DENIED
    if _NO_PLAN.search(clause) or (family == "中标" and "未§" in clause):
        return Cue.DENIED
    if family == "签署合同" and re.search("[尚暂还]未.*§", clause):
        return Cue.VOID
    if _PROMISE.search(clause) or _RULED_OUT.search(clause) or _SUPPOSED.search(before + "§"):
        return Cue.VOID
    if _ENDINGS.get(family, _ENDED).search(clause):
        return Cue.ENDED
    last = _LAST_CUE.match(clause)
    if _FINISHED.search(clause) and not (last and last["planned"] and "§了" not in clause):
        return Cue.DONE
    if _STILL_TO_COME.search(clause):
        return Cue.PLANNED
    # A deal's 拟 reaches over commas: 公司拟发行股份，购买…
    last = last or (_LAST_CUE.match(before + "§") if family == DEAL else None)
    means_to = re.search(rf"(?:{_PLANNED})[^已]*完成[^已]*§", clause)
    if (last and last["planned"]) or (means_to and not re.search("已|了§", clause)):
        return Cue.PLANNED
    if family == DEAL and _AGREED.search(before) and "已" not in clause:
        return Cue.PLANNED
    return Cue.DONE if last or family in IN_COURT else Cue.SILENT


def stage_of(text: str, sentence: Span, event: Event) -> Stage:
    return event.choices.stage or cue_of(text, sentence, event).stage
