"""What we rely on in a library, where an older release differs. CI runs this on the lowest versions too."""

import msgspec
import pytest


@pytest.mark.parametrize("text", [b"<html>", b'"a string"'])
def test_what_msgspec_cannot_decode_is_a_value_error(text):
    with pytest.raises(ValueError):
        msgspec.json.decode(text, type=int)
