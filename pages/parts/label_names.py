"""What the interface calls categories, rules, and the origins of labels."""

from core.labels import Stage, Status
from core.messages import Message
from db.decisions import Action

CATEGORY_NAMES = {
    "money": Message("Money"),
    "change": Message("Change in money"),
    "price": Message("Price"),
    "relative": Message("Relative %"),
    "absolute": Message("Absolute %"),
    "date": Message("Date"),
    "time": Message("Time of day"),
    "Quantity_absolute": Message("Quantity"),
    "Quantity_relative": Message("Change in quantity"),
    "Product Number": Message("Product number"),
    "Ranking": Message("Ranking"),
    "None": Message("Other number"),
}
STATUS_NAMES = {
    Status.IMPORTED: Message("Imported"),
    Status.ACCEPTED: Message("Accepted"),
    Status.CORRECTED: Message("Corrected"),
    Status.ADDED: Message("Added"),
    Status.BULK: Message("Accepted in bulk"),
}
STAGE_NAMES = {
    Stage.PLANNED: Message("Planned"),
    Stage.DONE: Message("Done"),
    Stage.DENIED: Message("Denied"),
    Stage.ENDED: Message("Ended"),
}
ACTION_NAMES = {
    Action.IMPORT: Message("Imported"),
    Action.REVIEW: Message("Reviewed"),
    Action.BULK: Message("Accepted in bulk"),
    Action.OPINION: Message("Gave one of two reviews"),
    Action.SETTLE: Message("Settled by a lead"),
    Action.FLAG: Message("Flagged"),
    Action.SKIP: Message("Skipped"),
    Action.UNDO: Message("Undone"),
    Action.REDO: Message("Redone"),
}
# The rules of core/numerals/rules.toml.
RULE_NAMES = [
    Message("amount of money gained or lost"),
    Message("signed amount against an earlier period"),
    Message("quantity gained or lost"),
    Message("signed quantity against an earlier period"),
    Message("hour after a part of the day"),
    Message("hour after a date"),
    Message("hour before its minutes"),
    Message("span of time on a clock"),
    Message("minutes that open a span of time"),
    Message("minutes after an hour"),
    Message("minutes on a clock"),
    Message("among the top few"),
    Message("place in an order"),
    Message("place in a ranking"),
    Message("top and a number"),
    Message("part of a written date"),
]
