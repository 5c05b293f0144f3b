"""The build as it is installed, under a prefix and in a Flatpak."""

import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, ROOT, scratch

CONFIG = dict(re.findall(r'#define (\w+) "(.*)"', (BUILD / "config.h").read_text()))
APP_ID = CONFIG["STRATA_APP_ID"]
MANIFEST = json.loads((ROOT / f"flatpak/{APP_ID}.json").read_text())


@functools.cache
def installed():
    """The prefix of a staged installation, which is not the prefix that was configured."""
    stage = scratch() / "a stage"
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", stage], check=True)
    return next(stage.glob("**/bin/strata")).parents[1]


def install_as_flatpak():
    """Returns the Flatpak's `strata`, the variables that put it in a mock sandbox, and the log of flatpak-spawn's options."""
    folder = scratch()
    app = shutil.copytree(installed(), folder / "app")
    for command in MANIFEST["modules"][-1]["post-install"]:
        subprocess.run(["sh", "-c", command], cwd=BUILD, check=True,
                       env={**os.environ, "FLATPAK_DEST": app, "FLATPAK_BUILDER_BUILDDIR": ROOT})
    (folder / "info").write_text(f"[Instance]\napp-path={app}\nruntime-path=/usr\n")
    shutil.copy(Path(__file__).with_name("flatpak-spawn"), folder)
    variables = {"PATH": f"{folder}:{os.environ['PATH']}", "FLATPAK_ID": APP_ID, "STRATA_FLATPAK_INFO": str(folder / "info")}
    return app / "bin/strata", variables, folder / "flatpak-spawn.log"
