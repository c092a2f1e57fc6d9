"""Translate with a Hugging Face sequence-to-sequence model."""

from collections.abc import Sequence
from typing import Any

from curation import progress
from curation.errors import CurateError
from curation.hints import Hinted
from curation.models.loading import load_translator
from curation.text.language import language_name

# Chosen by judgement. A translation may have twice the tokens of its source, and ten more.
_BATCH_SIZE = 16
_MAX_LENGTH_RATIO = 2
_SPARE_TOKENS = 10


def translate(texts: Sequence[str], source: str, target: str, model: str) -> list[str]:
    """Translate between two languages, given as codes such as "de". Decoding is greedy, so results are repeatable."""
    try:
        tokenizer, network = load_translator(model)
    except CurateError as error:
        other = "A chat model needs the 'eval' extra, and either its provider's name or a server's address."
        raise CurateError(Hinted(f"{error}\n{other}", "translate", "base_url")) from error
    # T5 reads the languages from a prefix, and M2M100 from special tokens. A Marian model knows only one pair.
    prefix = (
        f"translate {language_name(source)} to {language_name(target)}: " if "t5" in network.config.model_type else ""
    )
    options = {}
    if hasattr(tokenizer, "get_lang_id"):
        tokenizer.src_lang = source
        options["forced_bos_token_id"] = tokenizer.get_lang_id(target)

    by_length = sorted(set(texts), key=lambda text: (len(text), text))
    translations: dict[str, str] = {}
    for start in progress.track(range(0, len(by_length), _BATCH_SIZE), f"translating {len(by_length):,} texts, batch"):
        batch = by_length[start : start + _BATCH_SIZE]
        outputs = _generate(tokenizer, network, [prefix + text for text in batch], options)
        translations.update(zip(batch, outputs, strict=True))
    return [translations[text].strip() for text in texts]


def _generate(tokenizer: Any, network: Any, prompts: list[str], options: dict[str, Any]) -> list[str]:
    inputs = tokenizer(prompts, return_tensors="pt", padding=True).to(network.device)
    max_tokens = _MAX_LENGTH_RATIO * inputs["input_ids"].shape[1] + _SPARE_TOKENS
    outputs = network.generate(**inputs, max_new_tokens=max_tokens, do_sample=False, num_beams=1, **options)
    return tokenizer.batch_decode(outputs, skip_special_tokens=True)
