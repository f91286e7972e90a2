import errno
import os

import pytest

from engine.errors import RatscrewError
from ratscrew.bring_up import checks


def test_doctor_fails_a_disk_that_takes_a_write_and_cannot_keep_it(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(RatscrewError, match=os.strerror(errno.EIO)):
        checks.disk(tmp_path)
