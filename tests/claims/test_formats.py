import pytest

from verify import InputError
from verify.claims.formats import upgraded


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "not a witness"),
        ({"kind": "audit", "format": 1}, "not a witness"),
        ({"kind": "witness", "format": 3}, "format 3"),
    ],
)
def test_another_kind_or_format_is_refused(document, message):
    with pytest.raises(InputError, match=message):
        upgraded(document, "witness")
