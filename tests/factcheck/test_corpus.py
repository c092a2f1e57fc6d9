import json

import pytest

from curation.errors import CurateError
from curation.factcheck.corpus import LONGEST_PASSAGE, read_corpus
from curation.factcheck.retrieval import Index
from curation.models.encoder import Encoder


def passages(path):
    return [(one.address, one.title, one.text) for one in read_corpus(path).passages]


def index_of(tmp_path, *paragraphs, encoder=None):
    (tmp_path / "notes.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    return Index(read_corpus(tmp_path / "notes.txt"), encoder)


def best(index, query):
    return [hit.source.text for hit in index.search([query], 1)[0]]


def test_documents_of_each_kind_and_encoding(tmp_path):
    (tmp_path / "a.md").write_text("# Dams\n\nThe dam is\nold.\n\n- It leaks.\n- It is tall.\n")
    (tmp_path / "b.txt").write_bytes("Die Brücke ist lang.\r\n".encode("utf-16"))
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/c.html").write_text("<h1>Locks</h1><script>var x</script><p>Salt &amp; <b>steel</b>.</p>")
    (tmp_path / "d.csv").write_text("title;text\nWeirs;A weir is a low dam.\n")
    (tmp_path / "e.pdf").write_bytes(b"%PDF")
    (tmp_path / ".hidden.txt").write_text("Not this.")
    assert passages(tmp_path) == [
        ("a.md:3", "Dams", "The dam is old."),
        ("a.md:6", "Dams", "It leaks."),
        ("a.md:7", "Dams", "It is tall."),
        ("b.txt:1", "b", "Die Brücke ist lang."),
        ("d.csv, row 1", "Weirs", "A weir is a low dam."),
        ("sub/c.html", "Locks", "Salt & steel."),
    ]


def test_long_text_is_cut_between_sentences_and_none_is_lost(tmp_path):
    text = " ".join(f"Sentence number {n} ends here." for n in range(200))
    (tmp_path / "long.txt").write_text(text)
    parts = [part for _, _, part in passages(tmp_path)]
    assert " ".join(parts) == text
    assert all(len(part) <= LONGEST_PASSAGE and part.endswith("here.") for part in parts)


@pytest.mark.parametrize("column", ["evidences", "support"])
def test_evidence_is_pooled_without_claims_or_labels(tmp_path, column):
    evidence = [{"article": "Ice", "evidence": "Ice melts when it is warm.", "evidence_label": "SUPPORTS"}]
    rows = [{"claim": f"This is the claim number {n}.", "label": "SUPPORTS", column: evidence} for n in range(2)]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert [found[1:] for found in passages(tmp_path / "c.jsonl")] == [("Ice", "Ice melts when it is warm.")]


def test_logs_inside_a_corpus_are_not_evidence(tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/old.txt").write_text("An earlier verdict.")
    (tmp_path / "notes.txt").write_text("A fact.")
    assert [one.text for one in read_corpus(tmp_path, log_dir=tmp_path / "logs").passages] == ["A fact."]


def test_claims_alone_are_no_corpus(table):
    with pytest.raises(CurateError, match="holds no text to search"):
        read_corpus(table("c.csv", "id,text,label", [(1, "The claim would prove itself.", "true")]))


def test_search_stems_in_the_corpus_language_and_may_find_nothing(tmp_path):
    index = index_of(tmp_path, "Die Brücken der Stadt werden saniert.", "Der Hafen ist seit vielen Jahren geschlossen.")
    assert index.language == "de"
    assert best(index, "die Brücke") == ["Die Brücken der Stadt werden saniert."]
    assert best(index, "der die das") == best(index, "Vulkan") == best(index, "?") == []


def test_search_needs_no_spaces_between_words(tmp_path):
    assert best(index_of(tmp_path, "北京是中国的首都。", "长江很长。"), "首都") == ["北京是中国的首都。"]


def test_embeddings_find_a_paraphrase(tmp_path):
    texts = ("Physicians recommend regular exercise.", "The harbour was dredged last winter.")
    assert best(index_of(tmp_path, *texts), "Doctors advise sport") == []
    assert best(index_of(tmp_path, *texts, encoder=Encoder()), "Doctors advise sport") == [texts[0]]
