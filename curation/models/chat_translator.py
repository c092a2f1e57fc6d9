"""Translate with a chat model."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from curation.models.chat.asking import Chat
from curation.models.chat.prompts import ChatReply, DataPrompt
from curation.printable import encodable
from curation.text.json_objects import json_objects
from curation.text.language import language_name

_INSTRUCTIONS = (
    "Translate the text into the target language. Keep its meaning exactly, with every number, name, negation and "
    "passage in brackets, and keep its form: a question stays a question. Add and explain nothing.\n\n"
    'Reply with one JSON object and nothing else. Its one field is "translation".'
)
_UNREADABLE = ChatReply(why_none="the reply is no translation")


def names_chat_model(name: str) -> bool:
    """True for PROVIDER/NAME, and false for a folder or a repository of the Hub, such as google/flan-t5-base."""
    provider, _, rest = name.partition("/")
    if not rest or Path(name).is_dir() or find_spec("inspect_ai") is None:
        return False
    from inspect_ai._util.registry import registry_lookup

    # Google is both a provider and the publisher of many translation models.
    return (
        rest.startswith("gemini")
        if provider == "google"
        else bool(registry_lookup("modelapi", f"inspect_ai/{provider}"))
    )


def translate_by_chat(texts: Sequence[str], source: str, target: str, chat: Chat) -> list[ChatReply]:
    """Translate between two languages, given as codes such as "de". The source's may be empty."""
    languages = {"source_language": language_name(source) or "unknown", "target_language": language_name(target)}
    prompts = [
        DataPrompt(_INSTRUCTIONS, languages | {"text": text}, {"translation": {"type": "string"}}) for text in texts
    ]
    return [reply if reply.why_none else _translation_in(reply.text) for reply in chat.ask(prompts, "new translation")]


def _translation_in(reply: str) -> ChatReply:
    """A reply without any braces is taken for the translation itself, since the checks will read it anyway."""
    given = [value["translation"] for value in json_objects(reply) if "translation" in value]
    text = given[0] if len(given) == 1 else None if "{" in reply else reply
    is_readable = isinstance(text, str) and text.strip() and encodable(text) == text
    return ChatReply(str(text).strip()) if is_readable else _UNREADABLE
