"""The same work done with other tools. Each runs as a process of its own: `python -m benchmarks.peers NAME FILE`."""

import json
import os
import sys
import time


def pandera(path: str) -> None:
    import pandas as pd
    import pandera.pandas as pa

    frame = pd.read_csv(path, sep=";")
    pa.infer_schema(frame).validate(frame, lazy=True)


def great_expectations(path: str) -> None:
    """The constraints and the key of `benchmarks.generated.SCHEMA`, with the failing rows listed, as we list them."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    import pandas as pd

    kinds, context = gx.expectations, gx.get_context(mode="ephemeral")
    expectations = [kinds.ExpectColumnValuesToNotBeNull(column=name) for name in ("id", "topic", "question", "label")]
    expectations += [kinds.ExpectColumnValuesToBeOfType(column=name, type_="int64") for name in ("id", "score")]
    expectations += [
        kinds.ExpectColumnValuesToBeUnique(column="id"),
        kinds.ExpectColumnValuesToBeBetween(column="id", min_value=1),
        kinds.ExpectColumnValuesToBeBetween(column="score", min_value=0, max_value=100),
        kinds.ExpectColumnValuesToMatchRegex(column="topic", regex="^t[0-9]+$"),
        kinds.ExpectColumnValuesToBeInSet(column="label", value_set=["agree", "disagree", "neutral"]),
    ]
    batches = context.data_sources.add_pandas("p").add_dataframe_asset("a").add_batch_definition_whole_dataframe("b")
    batch = batches.get_batch({"dataframe": pd.read_csv(path)})
    results = batch.validate(gx.ExpectationSuite("s", expectations=expectations), result_format="COMPLETE").results
    print(sum(result.result.get("unexpected_count", 0) for result in results))


def datasketch(path: str) -> None:
    """Word bigrams, its fastest usual set-up, with our permutations and bands, and rapidfuzz to confirm."""
    import pandas as pd
    from datasketch import MinHash, MinHashLSH
    from rapidfuzz import fuzz

    texts = pd.read_csv(path)["text"].tolist()
    bigrams = ([f"{a} {b}".encode() for a, b in zip(w, w[1:], strict=False)] for w in map(str.split, texts))  # noqa: RUF007
    index, pairs = MinHashLSH(num_perm=128, params=(32, 4)), []
    for at, signature in enumerate(MinHash.generator(bigrams, num_perm=128)):
        pairs += [(other, at) for other in index.query(signature) if fuzz.ratio(texts[other], texts[at]) >= 75]
        index.insert(at, signature)
    print(json.dumps(pairs))


def _timed_encoding(path: str, encode: object) -> None:
    import pandas as pd

    texts = pd.read_csv(path)["text"].tolist()
    encode(["warm up"])
    start = time.perf_counter()
    encode(texts)
    print(time.perf_counter() - start)


def plain_encode(path: str) -> None:
    from sentence_transformers import SentenceTransformer

    from curation.models.encoder import DEFAULT_MODEL
    from curation.models.loading import model_folder

    _timed_encoding(path, SentenceTransformer(model_folder(DEFAULT_MODEL)).encode)


def our_encode(path: str) -> None:
    from curation.models.encoder import Encoder

    _timed_encoding(path, Encoder().encode)


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
