"""The service that starts the table at boot, under a real systemd."""

FILES = "/etc/systemd/system/ratscrew.service /etc/systemd/journald@ratscrew.conf"
SETUP = "venv/bin/python -m ratscrew setup"


def test_the_service_starts_after_a_cut_right_after_setup(pi, slow_disk):
    if pi.run("test -d /run/systemd/system", check=False).status:  # another test has left it bare
        pi.boot()
    pi.run("touch table.toml; sync")
    slow_disk()
    written = pi.run(f"echo y | {SETUP} --service >/tmp/said 2>&1 || cat /tmp/said; cat {FILES}").output
    pi.cut_power()
    pi.boot()
    try:
        assert pi.run(f"cat {FILES}", check=False).output == written
        assert pi.run("systemctl is-enabled ratscrew", check=False).output == "enabled\n"
        pi.wait_for("systemctl is-active ratscrew")  # which it is once the table says that it is ready
    finally:
        pi.run(f"systemctl disable --now ratscrew || true; rm -f {FILES}; sync", root=True)
