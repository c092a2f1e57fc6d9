"""Column names that hint at a role, as patterns for `Profile.named`.

Each must match the whole name, written as lower-case words: "goldLabel" and "gold_label" are both "gold label".
"""

KEY = r"id|uid|uuid|guid|key|idx|index|qid|no|nr|num|number|row|unnamed 0"
POSSIBLE_KEY = r".*\b(id|uid|idx|key|index)|.*id"
ENDS_IN_ID = r".*id"
NAMELESS = r"column \d+"
"""What a column without a header is called."""
QUERY_ID = r"(q|query|topic|question) ?(id|no)"
DOCUMENT_ID = r"(d|p|doc|document|passage|corpus) ?(id|no)"
GROUP = r"(.* )?(group|subject|category|task|domain|topic|election|country|region|state|subset|section)"
ORIGIN = r"dataset|(db|database) name"
"""Where a row is from. A model may be shown that, and is not asked for it."""
KIND = r"(.* )?(type|kind|status|tag)"
CLASS_OR_GROUP = r"(.* )?(category|topic)"
"""A group in a table that has a label or an answer, and otherwise the label."""

ITEM = (
    r"question|stem|query|prompt|input|instruction|problem|claim|statement|sent(ence)? ?[0-2ab]?|text ?[12ab]?|premise"
    r"|hypothesis|context|ctx|passage|paragraph|article|document|story|goal|evidence|review|tweet|question ?[12]"
    r"|body|utterance|contexts|passages|paragraphs|documents|sentences|questions|inputs|turns|dialog(ue)?|history"
)
PASSAGE = r"(.* )?(context|passage|paragraph|article|document|story|evidence|body)s?( text)?"
MEDIA = r"(.* )?(image|img|picture|photo|figure|audio|video)s?( ?\d| (id|path|url|file|name|file ?name))?"
ID_OF_INPUT = r"(.* )?(clip|youtube|yt|meme|chart|diagram|table|db|database|entity) ?id"
"""Besides `MEDIA`, an id that may stand for what a model is shown, even if it is unique."""
OTHER_INPUT = (
    r"(.* )?(table|code|schema|word ?[12]?|aspect|span ?\d (text|index))"
    r"|(db|database|table) id|tables|functions?|tools|system( prompt)?"
)
"""What a model is shown beside the item's text."""
ORIGINAL = r"(.* )?(source|src|original)( .*)?"
"""The text that another column translates."""

CHOICES = r"(.* )?((choice|option)s?( list)?|endings|candidates|alternatives)"
LIST_OF_LABELS = r".*(vote|label|tag|score)s?"
LABEL = (
    r"(.* )?(label|labels|class|stance|verdict|gold|sentiment|judge?ment|veracity|truth|position|decision|intent"
    r"|emotion|polarity|relation|winner)|y|.* label [a-z]{2}|preference|(better|preferred) (answer|response|output)"
    r"|label (final|gold|true|majority)"
)
MAIN_LABEL = r"(gold )?label"
LABEL_IN_OTHER_FORM = r"(.* )?(label|class|answer|gold|vote|annotation|prediction|pred)s?( ?\d| .*)?"
"""Any column that restates or underlies the label, such as "label text" and "annotator labels"."""
LEVEL = r"(.* )?level"
"""How hard a row is, if it has a label or an answer. Otherwise this may be the label."""
COUNT = r"(n|num|number of) .*|.* (count|len|length)"
JUDGED_REPLY = (
    r"(?!(worked|reference|gold|correct|official|full|detailed|ground ?truth) )"
    r"(.* )?(solution|response|completion)s?( ?[ab12])?"
)
"""Beside a label, this is what the label judges."""
SCORE = r"(.* )?(score|similarity|sim|relatedness|rating|stars|relevance)( [a-z]{2})?"
MAIN_ANSWER = r"(correct |gold |final |right |best |short )?(answer|target)"
ANSWER = (
    r"(correct |gold |golden |gt |final |right |best |short |expected |reference |canonical |ideal |extracted )?"
    r"(answer|target|output|solution|response|completion|summary)s?"
    r"( ?(key|idx|index|texts?|val|value|number|latex|str|string|raw|expressions?))?"
    r"|ans|cop|references?|ground ?truths?|ideal|highlights"
)
EXTRACTED_ANSWER = r"extracted .*"
"""This may be the result of a worked solution, or of a model's reply."""
GOLD = r"gold(en)?|gt|truth|(gold(en)?|gt|true|ground ?truth) (label|answer|ans|value)"
MODEL_OUTPUT = r"(.* )?(reference|output|response|prediction|generation|completion)s?"
"""What a model wrote, perhaps after its name, as in "gpt reference"."""
WRITTEN_BY_MODEL = r".*(model|pred|generat|gpt|llama|claude|gemini|qwen|mistral|deepseek).*"
UNANSWERABLE = r"(is )?(impossible|unanswerable)"
"""True where a passage does not answer the question."""
RIGHT_ANSWERS = r"(correct|right|true|acceptable) answers?"
DISTRACTORS = r"distractors?( ?\d)?"
WRONG_ANSWERS = rf"(incorrect|wrong|false|hallucinated|best incorrect) answers?( ?\d)?|{DISTRACTORS}"
REJECTED = r"(.* )?(reject|rejected|dispreferred|(non|not|less) ?preferred|losing|worse|bad)( .*)?"
"""The worse of two replies, or something about it."""
SOLUTION = (
    r"(.* )?(solution|rationale|explanation|equation|formula|expression|derivation|working|reasoning|co ?t|steps)s?"
    r"|long answer|analysis|(solution|solving) process"
)
"""The working that leads to an answer."""
CODE = r"(.* )?(code|program|cmd|bash|shell|asm|assembly|sql|sparql|cypher|regex|logical form)s?( query)?"
TESTS = r"(.* )?(tests?|testcases|asserts|assertions)( (list|code|cases|start))?"
OFFSET = r"(.* )?(start|offset|begin)[s12]?( (char|idx|index|pos|position|offset))?"

SPEAKER = r"speaker( id| name)?|caller|interlocutor"
TURN_NUMBER = r"(turn|utterance|utt) ?(id|idx|index|no|num|number)|turn"
DIALOGUE_ID = r"(dialog(ue)?|conv(ersation)?|chat|transcript) ?(id|idx|index|no|num|number)"
SIGNS_OF_TURNS = (SPEAKER, TURN_NUMBER, DIALOGUE_ID)
"""A table with two of these three kinds of column has a row for each turn of its dialogues."""
PLACE_OF_TURN = rf"{TURN_NUMBER}|{DIALOGUE_ID}|(scene|episode|season|session)( ?(id|idx|index|no|num|number))?"
EARLIER_TURNS = r"(.* )?(context|history)"

BOOKKEEPING = (
    r"(.* )?(annotator|worker|rater|author|user|writer|judge|reviewer|labell?er|batch|round|source|url|date|day|time"
    r"|timestamp|year|version|difficulty|level|lang|language|licen[cs]e|fold)( .*)?"
)
"""Who made a row, when and from what."""
HEADING = r"(.* )?(title|headline|name|metadata)"
COMMENTARY = (
    r"(.* )?(explanation|rationale|reason|reasoning|justification|critique|comment|note|revised|remark|source|url"
    r"|canary)s?( .*)?"
)
