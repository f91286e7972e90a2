"""Finding the GPIO chip of a Pi's header. Its number varies with model and kernel; its label does not."""

from pathlib import Path

from engine.errors import RatscrewError

LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
DEVICES = Path("/dev")
MODEL = Path("/proc/device-tree/model")


def find_chip() -> Path:
    refused = None
    for path in sorted(DEVICES.glob("gpiochip*")):
        import gpiod  # only Linux has it, and only Linux has such a file

        try:
            with gpiod.Chip(str(path)) as chip:
                if chip.get_info().label in LABELS:
                    return path
        except PermissionError:
            refused = path
        except OSError:
            continue
    if refused:
        cure = "Run `sudo usermod -aG gpio $USER`, then log out and in again."
        raise RatscrewError(f"No permission to open the GPIO chip {refused}. {cure}")
    raise RatscrewError(
        "No Raspberry Pi GPIO chip was found. Run this on a Pi, or play with --input keyboard."
    )


def is_pi() -> bool:
    """Whether there is a Pi's chip, even one that we may not open. Laptops have closed chips of their own."""
    try:
        return bool(find_chip())
    except RatscrewError:
        return MODEL.exists() and b"Raspberry Pi" in MODEL.read_bytes()
