import os

from hardware.screen.display.opening import no_stderr
from ratscrew.cabinet.stream.console import Console, LineWriter


def test_a_line_is_heard_while_the_sound_library_is_silenced(capfd):
    console = Console("quiet")
    with no_stderr():
        os.write(2, b"ALSA complains\n")
        console.say("The PIN is 1234.")
        console.close()
    assert capfd.readouterr().err == "The PIN is 1234.\n"


def test_a_stream_that_was_closed_from_the_start_is_no_fault():
    writer = LineWriter(2**30, str)
    writer.write("for nobody")
    assert not writer.close()
