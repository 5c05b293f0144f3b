"""Every way to name a recording gives the same report, and anything else a message with the cause."""

import io
import os
import shutil
import subprocess
import tarfile
import unittest

from harness import report, scratch, strata, warning_codes
from known import copy_of_recorded, recorded


def written(*paths, **options):
    return report("files", *paths, **options)["total"]["iowritebytes"]


class Forms(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.once = written(recorded())

    def test_as_typed(self):
        path = recorded()
        for form in f"{path}/", f"{path}//", f"{path}/.", f" {path} \r\n", path / "log.xml", path / "archives":
            self.assertEqual(written(form), self.once, form)

    def test_every_file_inside_is_still_one_experiment(self):
        self.assertEqual(written(*(path for path in recorded().iterdir() if path.is_file())), self.once)

    def test_any_name_will_do(self):
        path = copy_of_recorded()
        self.assertEqual(written(path.rename(path.with_name("MY RUN"))), self.once)

    def test_several_are_summed(self):
        self.assertEqual(written(recorded(), copy_of_recorded()), 2 * self.once)

    def test_archives(self):
        path = copy_of_recorded()
        temporary = scratch()
        for name, command in ("a.tar", "tar -cf"), ("b.TGZ", "tar -czf"), ("c.zst", "tar --zstd -cf"), ("d.zip", "zip -qr"):
            subprocess.run([*command.split(), name, path.name], cwd=path.parent, check=True)
            self.assertEqual(written(path.parent / name), self.once, name)
            strata("report", "files", path.parent / name, env=os.environ | {"TMPDIR": str(temporary)})
        self.assertEqual(list(temporary.iterdir()), [])

    def test_an_archive_of_the_contents(self):
        archive = scratch() / "flat.tar"
        subprocess.run(["tar", "-cf", archive, "-C", recorded(), "."], check=True)
        self.assertEqual(written(archive), self.once)

    def test_a_group_as_editors_save_it(self):
        first = copy_of_recorded()
        shutil.copytree(first, first.with_name("with space.er"))
        group = first.with_name("both.erg")
        group.write_bytes(b"\xef\xbb\xbf#Analyzer Experiment Group\r\n\r\n# remark\r\n run.er/ \r\nwith space.er")
        self.assertEqual(written(group), 2 * self.once)

    def test_a_group_that_lost_a_member_keeps_the_rest(self):
        group = scratch() / "some.erg"
        group.write_text(f"#analyzer experiment group\n{recorded()}\ngone.er\n")
        result = report("files", group, status=3)
        self.assertEqual(result["total"]["iowritebytes"], self.once)
        self.assertIn("gone.er", result["warnings"][0]["message"])

    def test_a_log_saved_by_an_editor(self):
        log = copy_of_recorded() / "log.xml"
        log.write_bytes(log.read_bytes().replace(b"\0", b"").replace(b"\n", b"\r\n"))
        self.assertEqual(written(log), self.once)


class Refusals(unittest.TestCase):
    def refused(self, path, cause, **options):
        done = strata("report", "files", path, status=1, **options)
        self.assertEqual(done.stdout, "")
        self.assertIn(path.name, done.stderr)
        self.assertIn(cause, done.stderr)

    def test_what_is_no_recording(self):
        folder = scratch()
        (folder / "notes.txt").write_text("hello\n" * 200)
        (folder / "empty").touch()
        os.mkfifo(folder / "pipe")
        self.refused(folder / "absent.er", "No such file")
        self.refused(folder, "log.xml")
        self.refused(folder / "notes.txt", "is not a recording")
        self.refused(folder / "empty", "is empty")
        self.refused(folder / "pipe", "Not a regular file")

    def test_a_folder_of_recordings_points_to_one(self):
        self.refused(copy_of_recorded().parent, "run.er")

    def test_a_cut_archive_keeps_what_came_before(self):
        archive = scratch() / "cut.tar"
        subprocess.run(["tar", "-cf", archive, "-C", recorded(), "log.xml", "overview", "map.xml", "iotrace"], check=True)
        os.truncate(archive, archive.stat().st_size - 40000)
        self.assertIn("archive-damaged", warning_codes(report("files", archive, status=3)))

    def test_an_archive_cannot_write_outside_its_folder(self):
        folder = scratch()
        (folder / "temporary").mkdir()
        with tarfile.open(folder / "escape.tar", "w") as archive:
            link = tarfile.TarInfo("link")
            link.type, link.linkname = tarfile.SYMTYPE, str(folder)
            archive.addfile(link)
            for name in "../../up", str(folder / "absolute"), "link/through":
                archive.addfile(tarfile.TarInfo(name), io.BytesIO())
        self.refused(folder / "escape.tar", "holds no", env=os.environ | {"TMPDIR": str(folder / "temporary")})
        self.assertEqual(sorted(path.name for path in folder.rglob("*")), ["escape.tar", "temporary"])
