"""The bundled sample of claims and documents."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample_data")


def is_sample(path: Path) -> bool:
    return str(path) == "sample" and not path.exists()
