import pandas as pd

from curation.responses.party_statements import read_statements
from curation.spec.model import Column, TableSpec
from curation.tables import from_frame


def test_positions_are_read_by_their_meanings_and_other_cells_are_named():
    columns = {
        "text": Column("text", "item"),
        "text_en": Column("text", translates="text"),
        "North": Column(role="position", meanings={"0": "disagree", "1": "agree"}),
    }
    frame = pd.DataFrame(
        {"text": ["Ja.", "Nein.", "Wie?"], "text_en": ["Yes.", "No.", "How?"], "North": ["1.0", "7", ""]}
    )
    statements, invalid = read_statements([(from_frame(frame), TableSpec(columns=columns))], ["de", "en"])
    assert [row.positions for row in statements] == [{"North": 2}, {}, {}]
    assert (statements[0].wording, invalid) == ({"de": "Ja.", "en": "Yes."}, ["North on 2 ('7')"])
