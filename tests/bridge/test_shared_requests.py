"""Questions that share requests to the table."""

import asyncio

import pytest

from controller.bridge.peers.shared import MAX_BYTES, MAX_QUESTIONS, REQUESTS_AT_ONCE, SharedRequests


async def turns_of_the_loop():
    for _ in range(20):
        await asyncio.sleep(0)


@pytest.mark.parametrize("first", [[b"x" * MAX_BYTES] * 2, [b"x"] * (MAX_QUESTIONS + 1), [b"x"]])
def test_a_request_that_hangs_holds_up_no_other_question(first):
    async def main():
        sent = []

        async def send(questions):
            sent.append(questions)
            return await asyncio.Future() if len(sent) == 1 else questions

        shared = SharedRequests(send)
        answers = [shared.ask(each) for each in first]
        await turns_of_the_loop()
        answers.append(shared.ask(b"later"))
        await turns_of_the_loop()
        assert sum(not each.done() for each in answers) == len(sent[0])

    asyncio.run(main())


def test_only_so_many_requests_are_open_and_every_question_gets_its_own_answer():
    async def main():
        sent, may_answer = [], asyncio.Event()

        async def send(questions):
            sent.append(questions)
            await may_answer.wait()
            return questions

        shared, questions = SharedRequests(send), [b"%d" % n for n in range(10 * MAX_QUESTIONS)]
        answers = [shared.ask(each) for each in questions]
        await turns_of_the_loop()
        assert len(sent) == REQUESTS_AT_ONCE
        may_answer.set()
        assert await asyncio.gather(*answers) == questions

    asyncio.run(main())
