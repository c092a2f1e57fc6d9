"""Column names that hint at a role, as patterns for `Profile.named`.

Each must match the whole name, written as lower-case words: "goldLabel" and "gold_label" are both "gold label".
"""

KEY = r"id|uid|uuid|guid|key|idx|index|qid|no|nr|num|number|row|unnamed 0"
POSSIBLE_KEY = r".*\b(id|uid|idx|key|index)|.*id"
ENDS_IN_ID = r".*id"
GROUP = r"(.* )?(group|subject|category|task|domain|topic|election|country|region|state|subset|section)"

ITEM = (
    r"question|stem|query|prompt|input|instruction|problem|claim|statement|sentence ?[12ab]?|text ?[12ab]?|premise"
    r"|hypothesis|context|ctx|passage|paragraph|article|document|story|goal|evidence|review|tweet|question ?[12]"
)
PASSAGE = r"context|passage|paragraph|article|document|story|evidence"
OTHER_INPUT = r"(.* )?(image|img|audio|video|table|code|schema|word ?[12]?|aspect)( .*)?"
"""What a model is shown that is no prose."""
ORIGINAL = r"(.* )?(source|src|original)( .*)?"
"""The text that another column translates."""

CHOICES = r"(.* )?(choices|options|endings|candidates|alternatives)"
LIST_OF_LABELS = r".*(vote|label|tag|score)s?"
LABEL = r"(.* )?(label|labels|class|stance|verdict|gold|sentiment|judge?ment|veracity|truth|position)|y"
MAIN_LABEL = r"(gold )?label"
ANSWER = r"(correct |gold |final |right )?(answer|target|output|solution|response|completion)s?( ?(key|idx|index))?|cop"

BOOKKEEPING = (
    r"(.* )?(annotator|worker|rater|author|user|writer|judge|reviewer|labell?er|batch|round|source|url|date|day|time"
    r"|timestamp|year|version|difficulty|level|lang|language|licen[cs]e|fold)( .*)?"
)
"""Who made a row, when and from what."""
COMMENTARY = (
    r"(.* )?(explanation|rationale|reason|reasoning|justification|comment|note|revised|remark|source|url|canary)"
    r"s?( .*)?"
)
