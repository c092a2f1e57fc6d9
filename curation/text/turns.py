"""Parse the turns of a conversation from a cell, in the layouts of OpenAI, ShareGPT, Anthropic and XTuner."""

import json
import re
from typing import Any, NamedTuple

from curation.text.choices import parse_list

MAX_WORDS_OF_STOCK_PHRASE = 7
"""A text up to so long may recur by chance, as "It gave no further details ." does. Chosen by judgement."""
USER, ASSISTANT, SYSTEM, TOOL = "user", "assistant", "system", "tool"
_SPEAKERS = {
    **dict.fromkeys(["user", "human", "prompter"], USER),
    **dict.fromkeys(["assistant", "gpt", "chatgpt", "bot", "model", "ai", "chatbot", "bing", "bard"], ASSISTANT),
    **dict.fromkeys(["system", "developer"], SYSTEM),
    **dict.fromkeys(["tool", "function", "observation", "ipython", "function_response", "tool_response"], TOOL),
}
_SIDES = _SPEAKERS | {"input": USER, "output": ASSISTANT}
"""The fields of an entry that holds both sides of an exchange."""
_CALLING_SPEAKERS = ("function_call", "tool_call")
_SPEAKER_FIELDS = ("role", "from", "speaker", "author")
_POSSIBLE_SPEAKER_FIELDS = ("agent", "sender")  # these name the speaker only if every turn has one
_TEXT_FIELDS = ("content", "value", "text", "utterance", "message", "parts")
_CALL_FIELDS = ("tool_calls", "function_call")
_MODEL_NAME = re.compile(r"(?=.*\d)[A-Za-z][\w./:-]{1,60}\w", re.ASCII)
_SPEAKER_IN_TEXT = re.compile(r"(?:^|\n\n)(Human|Assistant):")


class Turn(NamedTuple):
    speaker: str
    """USER, ASSISTANT, SYSTEM or TOOL. Any other name is kept, and it is empty in a list of bare texts."""
    text: str
    is_tool_call: bool = False


def parse_turns(cell: str) -> list[Turn] | None:
    """The turns in a cell, or None if it holds no conversation."""
    groups = parse_turn_groups(cell)
    return None if groups is None else [turn for turns in groups for turn in turns]


def parse_turn_groups(cell: str) -> list[list[Turn]] | None:
    """Like `parse_turns`, but a cell that holds several lists of turns gives each list. Any other gives one."""
    if _SPEAKER_IN_TEXT.match(cell):
        _, *pieces = _SPEAKER_IN_TEXT.split(cell)
        pairs = zip(pieces[::2], pieces[1::2], strict=True)
        return [[Turn(_SPEAKERS[speaker.lower()], text.strip()) for speaker, text in pairs]]
    value = parse_list(cell)
    if not isinstance(value, list):
        return None
    lists = value if all(isinstance(entry, list) for entry in value) else [value]
    lists = [_texts_without_speakers(entries) or _messages_of(entries) for entries in lists]
    groups = [[turn for turn in map(_as_turn, messages) if turn] for messages in lists]
    return groups if sum(map(len, groups)) == sum(map(len, lists)) else None


def _texts_without_speakers(entries: list[Any]) -> list[str]:
    """The texts of several entries such as {"message": "Hi"}, if none of them says who speaks."""
    if len(entries) < 2 or not all(isinstance(entry, dict) for entry in entries):
        return []
    if any(name in entry for entry in entries for name in _SPEAKER_FIELDS):
        return []
    if any(all(name in entry for entry in entries) for name in _POSSIBLE_SPEAKER_FIELDS):
        return []
    texts: list[Any] = [next((entry[name] for name in _TEXT_FIELDS if name in entry), None) for entry in entries]
    return texts if all(isinstance(text, str) for text in texts) else []


def _messages_of(entries: list[Any]) -> list[Any]:
    """An entry such as {"user": "Hi", "bot": "Hello"} holds two messages. The last one may leave the reply open."""
    messages: list[Any] = []
    for number, entry in enumerate(entries, 1):
        fields = entry.items() if isinstance(entry, dict) else ()
        texts = {_SIDES.get(str(name).lower()): text for name, text in fields if _may_be_message(name, text)}
        if is_exchange(entry):
            texts.pop(None, None)  # Fields that name no speaker have the key None. They only describe the exchange.
        # Alone, {"user": "alice"} is as likely a name.
        if texts.keys() - {SYSTEM} == {USER, ASSISTANT} or (texts.keys() == {USER} and messages):
            is_open = number == len(entries) and not texts.get(ASSISTANT)
            speakers = [SYSTEM] * bool(texts.get(SYSTEM)) + ([USER] if is_open else [USER, ASSISTANT])
            messages += [{"role": speaker, "content": texts.get(speaker)} for speaker in speakers]
        else:
            messages.append(entry)
    return messages


def is_exchange(entry: Any) -> bool:
    """True for an object whose "input" is all that a user says, and whose "output" is the reply."""
    has_both_sides = isinstance(entry, dict) and {"input", "output"} <= entry.keys()
    return has_both_sides and entry.keys().isdisjoint([*_SPEAKER_FIELDS, "instruction"])


def _may_be_message(name: Any, text: Any) -> bool:
    """False for {"model": "gpt-4"}, which names a model and is not its reply."""
    return isinstance(text, str | None) and not (str(name).lower() == "model" and _MODEL_NAME.fullmatch(text or ""))


def _as_turn(message: Any) -> Turn | None:
    if isinstance(message, str):
        return Turn("", message)
    if not isinstance(message, dict) or not any(name in message for name in (*_TEXT_FIELDS, *_CALL_FIELDS)):
        return None
    fields = (*_SPEAKER_FIELDS, *_POSSIBLE_SPEAKER_FIELDS)
    speaker = next((str(message[name]).strip() for name in fields if message.get(name) is not None), None)
    if speaker is None:
        return None
    text = next((_as_text(message[name]) for name in _TEXT_FIELDS if message.get(name) is not None), "")
    calls = [_as_text(message[name]) for name in _CALL_FIELDS if message.get(name)]
    if calls or speaker.lower() in _CALLING_SPEAKERS:
        return Turn(ASSISTANT, " ".join([text, *calls]).strip(), is_tool_call=True)
    return Turn(_SPEAKERS.get(speaker.lower(), speaker), text)


def _as_text(content: Any) -> str:
    """A message's content, which may be a list of parts. What is no text is written as JSON."""
    if isinstance(content, list):
        return "\n".join(map(_as_text, content))
    if isinstance(content, dict) and isinstance(content.get("text"), str):
        return str(content["text"])
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, sort_keys=True, default=str)


def transcript(turns: list[Turn]) -> str:
    """The turns as text, each on a new line after its speaker."""
    return "\n".join(f"{turn.speaker}: {turn.text}" if turn.speaker else turn.text for turn in turns)
