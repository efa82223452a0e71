"""`incan new` and `incan init`."""

import tomllib

from harness import HELLO, CliTest


class NewTest(CliTest):
    def test_a_new_project_runs_and_passes_its_test(self) -> None:
        self.incan("new", "greeter", "-y")
        self.assertEqual(
            self.files(),
            [f"greeter/{n}" for n in (".gitignore", "README.md", "loaf.toml", "src/main.incn", "tests/test_main.incn")],
        )
        self.assertEqual(self.incan("run", cwd="greeter").stdout, "Hello, world!\n")
        self.assertIn("1 passed", self.incan("test", cwd="greeter").stdout)

    def test_a_library_embeds_its_private_code(self) -> None:
        about = "é\\\x7f"
        self.incan("new", "shapes", "--lib", "--dir", "libs/one", "--author", 'A "B" C', "--description", about)
        manifest = tomllib.loads((self.folder / "libs/one/loaf.toml").read_text(encoding="utf-8"))
        project = manifest["project"]
        self.assertEqual((project["name"], project["authors"], project["description"]), ("shapes", ['A "B" C'], about))
        self.assertIn("1 passed", self.incan("test", cwd="libs/one").stdout)
        source = "def own() -> int:\n    return 7\n\npub def get() -> int:\n    return own()\n"
        self.write("libs/one/src/lib.incn", source)
        self.incan("build", "--lib", cwd="libs/one")
        self.assertEqual(self.incan("vm", "run", "libs/one", "--entry", "get").stdout, "7\n")

    def test_init_adopts_a_program_that_lies_in_the_folder_itself(self) -> None:
        self.write("main.incn", HELLO)
        self.incan("init", "--name", "flat")
        self.assertEqual(self.incan("run").stdout, "hi\n")
        self.assertEqual(self.files(), [".gitignore", "README.md", "loaf.toml", "main.incn"])

    def test_init_keeps_what_is_there(self) -> None:
        self.write("app/src/main.incn", "def main() -> None:\n    println(1)\n")
        self.assertIn("incan init app", self.refusal("new", "app"))
        self.incan("init", "--version", "2.0.0", cwd="app")
        self.assertIn('name = "app"\nversion = "2.0.0"', (self.folder / "app/loaf.toml").read_text())
        self.assertEqual(self.incan("run", cwd="app").stdout, "1\n")
        self.assertIn("is a project already", self.refusal("init", "app"))
        self.incan("init", "app", "--force")
        self.assertEqual(self.incan("run", cwd="app").stdout, "Hello, world!\n")

    def test_init_takes_a_name_and_a_licence(self) -> None:
        self.incan("init", "--name", "other", "--license", "MIT", "--detect")
        project = tomllib.loads((self.folder / "loaf.toml").read_text(encoding="utf-8"))["project"]
        self.assertEqual((project["name"], project["license"], project["version"]), ("other", "MIT", "0.1.0"))

    def test_a_bad_name_writes_nothing(self) -> None:
        self.assertIn("cannot be the name", self.refusal("new", "my app"))
        self.assertIn("needs a name", self.refusal("new"))
        self.assertEqual(self.files(), [])
