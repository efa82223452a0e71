"""The fixtures of `incan test`."""

import json
import textwrap

from suite_harness import SuiteTest


class FixtureTest(SuiteTest):
    def test_fixtures_are_set_up_in_order_and_torn_down_after_a_failure(self) -> None:
        self.add("tests/conftest.incn", """
            pub model Server:
                pub port: int

            @fixture(scope="module")
            def server() -> Server:
                println("+server")
                yield Server(port=80)
                println("-server")

            @fixture(autouse=true)
            def around() -> None:
                println("+around")
                yield
                println("-around")
            """)
        self.add("tests/web/test_web.incn", """
            @fixture
            def visits() -> list[int]:
                return []

            @fixture
            def client(visits: list[int]) -> str:
                yield "client"
                println("-client")

            def test_first(client: str, mut visits: list[int]) -> None:
                visits.append(1)
                assert false

            def test_second(visits: list[int]) -> None:
                assert len(visits) == 0
            """)
        self.add("tests/test_port.incn", """
            from conftest import Server

            def test_a(server: Server) -> None:
                assert server.port == 80

            def test_b(server: Server) -> None:
                pass
            """)
        done = self.incan("test", "--format", "json", "--nocapture", status=1)
        self.assertEqual(
            done.stderr.split(),
            "+around +server -around +around -around -server +around -client -around +around -around".split(),
        )
        self.assertIn('"passed":3,"failed":1', done.stdout)

    def test_async_fixtures_yield_among_others_and_their_tasks_serve_the_tests(self) -> None:
        self.add("test_async.incn", """
            from std.async import Mutex, sleep_ms, spawn

            async def tick(ticks: Mutex[int]) -> None:
                loop:
                    await sleep_ms(1)
                    guard = await ticks.lock()
                    guard.set(guard.get() + 1)

            async def count(ticks: Mutex[int]) -> int:
                guard = await ticks.lock()
                return guard.get()

            @fixture
            def seed() -> int:
                yield 40
                println("-seed")

            @fixture
            async def answer(seed: int) -> list[int]:
                await sleep_ms(1)
                if seed > 0:
                    yield [seed + 2]
                await sleep_ms(1)
                println(f"-answer{seed}")

            @fixture(scope="module")
            async def clock() -> Mutex[int]:
                ticks = Mutex.new(0)
                task = spawn(tick(ticks))
                yield ticks
                task.abort()
                println("-clock")

            async def stray() -> None:
                println("stray")

            async def test_leaves_a_task() -> None:
                spawn(stray())

            def test_sync(answer: list[int]) -> None:
                assert answer == [0]

            async def test_changes(mut answer: list[int]) -> None:
                answer.append(1)
                assert answer == [42, 1]

            @parametrize("least", [2, 4])
            async def test_ticks(clock: Mutex[int], least: int) -> None:
                before = await count(clock)
                await sleep_ms(5)
                assert await count(clock) >= before + least
            """)
        self.assertEqual(list(self.statuses(status=1).values()), ["passed", "failed", "passed", "passed", "passed"])
        self.assertEqual(self.printed(status=1), "-answer40 -seed -answer40 -seed -clock".split())
        self.incan("check", "test_async.incn")

    def test_an_async_fixture_must_yield_once_and_no_wait_outlasts_its_test(self) -> None:
        self.add("test_async.incn", """
            from std.async import Semaphore, sleep

            @fixture
            async def twice() -> None:
                yield
                yield

            @fixture
            async def never() -> int:
                if false:
                    yield 1

            @fixture
            async def sound() -> int:
                yield 1
                await sleep(0.001)
                println("down")

            def test_twice(twice: None) -> None:
                pass

            def test_never(never: int) -> None:
                pass

            async def test_blocked(sound: int) -> None:
                await Semaphore.new(0).acquire()

            @timeout("1s")
            async def test_asleep(sound: int) -> None:
                await sleep(100000.0)
            """)
        done = self.incan("test", "--format", "json", "--nocapture", status=1)
        faults = ("may yield only once", "ended without yielding", "deadlock", "timed out after 1000 ms")
        for line, fault in zip(done.stdout.splitlines()[:-1], faults, strict=True):
            self.assertIn(fault, json.loads(line)["message"])
        self.assertEqual(done.stderr.split(), ["down", "down"])

    def test_a_session_fixture_is_made_once_for_all_files(self) -> None:
        self.add("tests/conftest.incn", """
            import std.async

            pub model Server:
                pub port: int

            static STARTS: int = 0

            @fixture(scope="session")
            async def server() -> Server:
                STARTS += 1
                println("+server")
                yield Server(port=80 + STARTS)
                println("-server")
                assert STARTS == 0

            @fixture(scope="module")
            def client(server: Server) -> int:
                println("+client")
                yield server.port
                println("-client")
            """)
        # Names that are alike in different files must stay apart on the one machine.
        for folder, kind, value in (("a", "int", "1"), ("b/deep", "str", '"x"')):
            self.write(f"tests/{folder}/helper.incn", f"pub static SHARED: {kind} = {value}\n")
            self.add(f"tests/{folder}/test_it.incn", f"""
                from helper import SHARED

                model Own:
                    value: {kind}

                static OWN: Own = Own(value={value})

                @parametrize("turn", [1, 2])
                def test_port(client: int, turn: int) -> None:
                    assert client == 81 and OWN.value == SHARED
                """)
        self.add("tests/test_broken.incn", "def test_it(client: str) -> None:\n    pass\n")
        self.assertEqual(self.printed(status=1), "+server +client -client +client -client -server".split())
        *results, _ = self.records(status=1)
        self.assertEqual([result["status"] for result in results], ["passed"] * 4 + ["failed"] * 2)
        self.assertEqual([result["name"] for result in results[4:]], ["<load>", "<session teardown>"])
        self.assertIn("assert STARTS == 0", results[5]["message"])
        shown = self.printed("-j", "2", "-k", "port", status=1)
        self.assertEqual((shown.count("+server"), shown.count("-client")), (shown.count("-server"), 2))

    def test_a_temporary_folder_lasts_for_one_test(self) -> None:
        self.write("test_tmp.incn", textwrap.dedent("""
            from std.fs import Path

            static SEEN: list[Path] = []

            def test_first(tmp_path: Path) -> None:
                assert tmp_path.exists()
                SEEN.append(tmp_path)

            def test_second() -> None:
                assert not SEEN[0].exists()
            """))
        self.assertEqual(self.statuses(), {"test_first": "passed", "test_second": "passed"})

    def test_async_tests_and_the_environment(self) -> None:
        self.write("test_env.incn", textwrap.dedent("""
            import std.async
            from std.testing import TestEnv

            async def one() -> int:
                return 1

            async def test_sets(env: TestEnv) -> None:
                env.set("INCAN_TEST_SETTING", "on")
                assert env.get("INCAN_TEST_SETTING") == Some("on")
                assert await one() == 2

            def test_restored(env: TestEnv) -> None:
                assert env.get("INCAN_TEST_SETTING") is None
            """))
        first, second, _ = self.records(status=1)
        self.assertIn("left:  1\n  right: 2", first["message"])
        self.assertEqual(second["status"], "passed")

    def test_a_working_directory_is_new_and_lasts_for_one_test(self) -> None:
        for name in "abcd":
            self.write(f"test_{name}.incn", textwrap.dedent("""
                from std.fs import Path

                def test_moved(tmp_workdir: Path) -> None:
                    assert len(Path(".").iterdir().unwrap()) == 0
                    write_file("notes.txt", "x").unwrap()
                    assert (tmp_workdir / "notes.txt").exists()

                def test_back() -> None:
                    assert Path("test_a.incn").exists()
                """))
        (self.folder / "tmp").mkdir()
        self.assertIn("8 passed", self.incan("test", "-j", "4", env={"TMPDIR": "tmp"}).stdout)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_failed_teardown_fails_the_test_and_spares_the_others(self) -> None:
        self.add("test_down.incn", """
            @fixture
            def outer() -> int:
                yield 1
                println("outer is down")

            @fixture
            def inner(outer: int) -> int:
                yield outer
                assert outer == 2

            def test_it(inner: int) -> None:
                pass
            """)
        shown = self.incan("test", status=1).stdout
        self.assertIn("in a fixture's teardown: AssertionError", shown)
        self.assertIn("outer is down", shown)
