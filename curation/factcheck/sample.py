"""The bundled sample of claims and documents."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample_data")


def is_sample(path: Path) -> bool:
    """True if the user's path is the word "sample", and no file or folder of that name exists."""
    return str(path) == "sample" and not path.exists()
