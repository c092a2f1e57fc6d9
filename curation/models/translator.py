"""Translate with a Hugging Face sequence-to-sequence model."""

from collections.abc import Sequence

from curation import progress
from curation.errors import CurateError, require
from curation.models.encoder import model_folder, quiet_loading
from curation.text.language import title

_BATCH = 16


def translate(texts: Sequence[str], source: str, target: str, model: str) -> list[str]:
    """Greedy decoding, so that the same text gives the same translation."""
    transformers = require("transformers", "semantic", "--translate")
    torch = require("torch", "semantic", "--translate")
    folder = model_folder(model)
    quiet_loading()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    except (OSError, ValueError, ImportError) as error:
        raise CurateError(f"{model} cannot be loaded as a translation model: {str(error).splitlines()[0]}") from error
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    # T5 is told what to do, M2M100 is told by tokens, and a Marian model knows one pair.
    prefix = f"translate {title(source)} to {title(target)}: " if "t5" in network.config.model_type else ""
    forced = {}
    if hasattr(tokenizer, "get_lang_id"):
        tokenizer.src_lang, forced = source, {"forced_bos_token_id": tokenizer.get_lang_id(target)}
    ordered = sorted(set(texts), key=lambda text: (len(text), text))
    done: dict[str, str] = {}
    for start in progress.track(range(0, len(ordered), _BATCH), f"translating {len(ordered):,} texts, batch"):
        batch = ordered[start : start + _BATCH]
        inputs = tokenizer([prefix + text for text in batch], return_tensors="pt", padding=True).to(network.device)
        longest = 2 * inputs["input_ids"].shape[1] + 10
        outputs = network.generate(**inputs, max_new_tokens=longest, do_sample=False, num_beams=1, **forced)
        done.update(zip(batch, tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True))
    return [done[text].strip() for text in texts]
