"""What the tests of `incan test` share."""

import json
import textwrap
from typing import Any

from harness import CliTest

IMPORTS = (
    "from std.testing import assert_eq, feature, fixture, mark, param_case, parametrize, platform, resource, serial,"
    " skip, skipif, slow, test, timeout, xfail\n"
)


class SuiteTest(CliTest):
    def add(self, name: str, code: str) -> None:
        self.write(name, IMPORTS + textwrap.dedent(code))

    def records(self, *flags: str, status: int = 0) -> list[Any]:
        done = self.incan("test", "--format=json", *flags, status=status)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def statuses(self, *flags: str, status: int = 0) -> dict[str, str]:
        return {record["name"]: record["status"] for record in self.records(*flags, status=status)[:-1]}

    def listed(self, *flags: str) -> list[str]:
        return self.incan("test", "--list", *flags).stdout.splitlines()

    def printed(self, *flags: str, status: int = 0) -> list[str]:
        return self.incan("test", "--format", "json", "--nocapture", *flags, status=status).stderr.split()
