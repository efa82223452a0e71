"""ping_pong.incn, on asyncio."""

import asyncio

ROUNDS = 500_000


async def answer(inbox: asyncio.Queue[int], outbox: asyncio.Queue[int]) -> None:
    while True:
        await outbox.put(await inbox.get() + 1)


async def main() -> None:
    ping: asyncio.Queue[int] = asyncio.Queue(1)
    pong: asyncio.Queue[int] = asyncio.Queue(1)
    answering = asyncio.create_task(answer(ping, pong))
    value = 0
    for _ in range(ROUNDS):
        await ping.put(value)
        value = await pong.get()
    answering.cancel()
    print(value)


asyncio.run(main())
