"""Tries an installed stepdown-opt, from a folder outside the checkout and with nothing else on PATH.

    python tests/install/smoke.py FILE.whl    # installs the wheel into a new environment first
    python tests/install/smoke.py FOLDER      # the folder that holds the command

It is Python because it also runs on Windows and macOS, where the wheel's user has nothing else.
The cases are those in which systems differ: line ends, paths, the stack, SIMD, and how a crash is reported.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTALLED = Path(sys.argv[1]).resolve()

TO_LINALG = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))"

MODULE = """\
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
"""

# What mlir-opt 22 makes of it.
LOWERED = """\
#map = affine_map<(d0) -> (d0)>
module {
  func.func @main(%arg0: tensor<4xf32>) -> tensor<4xf32> {
    %0 = tensor.empty() : tensor<4xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} \
ins(%arg0 : tensor<4xf32>) outs(%0 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %2 = math.exp %in : f32
      linalg.yield %2 : f32
    } -> tensor<4xf32>
    return %1 : tensor<4xf32>
  }
}

"""


def install_wheel(environment):
    """Gives the folder of the environment's commands."""
    venv.create(environment, with_pip=True)
    commands = environment / ("Scripts" if os.name == "nt" else "bin")
    pip = [shutil.which("python", path=commands), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-index", INSTALLED], env={**os.environ, "PATH": str(commands)}, check=True)
    return commands


class Command(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.commands = install_wheel(cls.folder / "venv") if INSTALLED.is_file() else INSTALLED

    def opt(self, *words, source="", status=0):
        """Standard output and standard error, with the line ends that the command wrote."""
        ended = subprocess.run(
            [shutil.which("stepdown-opt", path=self.commands), *words],
            input=source.encode(),
            capture_output=True,
            cwd=self.folder,
            env={**os.environ, "PATH": str(self.commands)},
        )
        self.assertEqual(ended.returncode, status, ended.stderr)
        return ended.stdout.decode(), ended.stderr.decode()

    def test_the_version_is_that_of_cargo_toml(self):
        version = re.search(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text("utf-8"), re.MULTILINE)[1]
        self.assertEqual(self.opt("--version")[0].split()[:2], ["stepdown-opt", version])

    def test_standard_input_is_lowered(self):
        self.assertEqual(self.opt(TO_LINALG, source=MODULE), (LOWERED, ""))

    def test_a_file_as_powershell_writes_it_is_lowered_into_another(self):
        source, lowered = self.folder / "my modèle.mlir", self.folder / "lowered.mlir"
        source.write_text(MODULE, encoding="utf-16", newline="\r\n")
        self.opt(source, TO_LINALG, "-o", lowered)
        self.assertEqual(lowered.read_bytes().decode(), LOWERED)

    def test_a_mistake_is_an_error_with_a_place(self):
        _, said = self.opt(source=MODULE.replace("return %y", "return %z"), status=1)
        self.assertRegex(said, r"^<stdin>:3:10: error: ")

    def test_a_network_keeps_its_values(self):
        _, said = self.opt(ROOT / "static/examples/torch_mlp.mlir", "--tosa-to-linalg-pipeline", "--check")
        self.assertIn("no difference", said)

    def test_nesting_up_to_the_limit_fits_the_stack(self):
        printed, _ = self.opt("--canonicalize", source="module {" * 250 + MODULE + "}" * 250)
        self.assertEqual(printed.count("module {"), 250)

    def test_a_crash_of_another_program_is_reduced(self):
        crasher = self.folder / "crashes on exp.py"
        crasher.write_text("import os, sys\nif 'tosa.exp' in open(sys.argv[1]).read(): os.abort()\n")
        source = MODULE.replace("  return %y", "  %z = tosa.abs %y : (tensor<4xf32>) -> tensor<4xf32>\n  return %z")
        reduced, _ = self.opt("--reduce", "--test", f'"{sys.executable}" "{crasher}" %s', source=source)
        self.assertEqual(re.findall(r"= (tosa\.\w+)", reduced), ["tosa.exp"])


class Wheel(unittest.TestCase):
    def test_the_licences_go_with_it(self):
        with zipfile.ZipFile(INSTALLED) as wheel:
            held = [wheel.read(name) for name in wheel.namelist() if ".dist-info/licenses/" in name]
        for licence in ["LICENSE", "core/THIRD-PARTY-NOTICES.txt"]:
            self.assertTrue((ROOT / licence).read_bytes() in held, f"the wheel lacks {licence}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], defaultTest=["Command", "Wheel"] if INSTALLED.is_file() else "Command")
