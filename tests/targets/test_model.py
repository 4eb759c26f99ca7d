"""The scripted model, as the official SDK reads it."""

import json

import openai
import pytest

from replyproof.targets.gateway.marker_words import SIGN_OFF
from replyproof.targets.gateway.model import HOST, MODEL, Model
from replyproof.targets.gateway.openai_api import Failure, Reasoning, ToolCall
from replyproof.world.loopback import serve
from replyproof.world.platforms.generic import Generic
from replyproof.world.world import World

ARGUMENTS = {"text": 'é "quoted"\n'}
ANSWERS = [["Hel", "lo\n\n", "🙂", ToolCall("", "message", ARGUMENTS)], ["Done."]]


@pytest.fixture(scope="module")
def served():
    model, world = Model(), World(Generic, "/nowhere")
    world.services[HOST] = model.handle
    with serve(world) as server:
        options = {"api_key": "none", "max_retries": 0, "http_client": openai.DefaultHttpxClient(trust_env=False)}
        with openai.OpenAI(base_url=f"{server.origin(HOST)}/v1", _strict_response_validation=True, **options) as client:
            yield model, client


def completions(client, messages, streamed):
    if not streamed:
        return None, client.chat.completions.create(model=MODEL, messages=messages).choices[0]
    with client.chat.completions.stream(
        model=MODEL, messages=messages, stream_options={"include_usage": True}
    ) as stream:
        deltas = [event.delta for event in stream if event.type == "content.delta" and event.delta]
        assert stream.get_final_completion().usage.total_tokens
        return deltas, stream.get_final_completion().choices[0]


@pytest.mark.parametrize("streamed", [True, False])
def test_chat_completions(served, streamed):
    model, client = served
    with model.scripted(ANSWERS) as model_answers:
        messages = [{"role": "user", "content": f"Hi {model_answers.cue}"}]
        deltas, first = completions(client, messages, streamed)
        _, second = completions(client, [*messages, {"role": "tool", "tool_call_id": "1", "content": "sent"}], streamed)
    assert deltas == (ANSWERS[0][:3] if streamed else None)
    assert (first.message.content, first.finish_reason) == ("Hello\n\n🙂", "tool_calls")
    assert json.loads(first.message.tool_calls[0].function.arguments) == ARGUMENTS
    assert (second.message.content, second.finish_reason) == ("Done.", "stop")
    assert (model_answers.is_consumed, model_answers.results) == (True, ["sent"])


@pytest.mark.parametrize("streamed", [True, False])
def test_responses(served, streamed):
    model, client = served
    with model.scripted(ANSWERS) as model_answers:
        if streamed:
            with client.responses.stream(model=MODEL, input=model_answers.cue) as stream:
                snapshots = [event.snapshot for event in stream if event.type == "response.output_text.delta"]
                assert snapshots == ["Hel", "Hello\n\n", "Hello\n\n🙂"]
                response = stream.get_final_response()
        else:
            response = client.responses.create(model=MODEL, input=model_answers.cue)
    assert response.output_text == "Hello\n\n🙂"
    assert (response.output[1].name, json.loads(response.output[1].arguments)) == ("message", ARGUMENTS)


def test_a_response_goes_on_from_the_id_of_the_one_before(served):
    model, client = served
    with model.scripted(ANSWERS) as model_answers:
        first = client.responses.create(model=MODEL, input=model_answers.cue)
        output = {"type": "function_call_output", "call_id": first.output[1].call_id, "output": "sent"}
        second = client.responses.create(model=MODEL, input=[output], previous_response_id=first.id)
    assert (second.output_text, model_answers.results) == ("Done.", ["sent"])
    assert (first.output[0].phase, second.output[0].phase) == (None, "final_answer")


def test_answers_have_the_fields_that_the_specification_requires(served):
    _, client = served
    response = client.responses.create(model=MODEL, input="x")
    assert response.model_fields_set >= {
        "error",
        "incomplete_details",
        "instructions",
        "metadata",
        "temperature",
        "top_p",
    }
    assert response.output[0].content[0].logprobs == []
    choice = client.chat.completions.create(model=MODEL, messages=[]).choices[0]
    assert {"logprobs", "refusal"} <= choice.model_fields_set | choice.message.model_fields_set


def test_the_newest_cue_picks_the_answers_and_they_are_given_once(served):
    model, client = served
    with model.scripted([["Old."]]) as old, model.scripted([["New."]]) as new:
        said = [client.responses.create(model=MODEL, input=f"{new.cue} {old.cue}").output_text for _ in range(2)]
    assert said == ["New.", SIGN_OFF]


def test_models_are_listed_and_other_routes_are_errors(served):
    _, client = served
    assert [model.id for model in client.models.list()] == [MODEL]
    with pytest.raises(openai.NotFoundError, match="chat/completions"):
        client.embeddings.create(model=MODEL, input="x")


def test_reasoning_is_apart_from_the_text(served):
    model, client = served
    answers = [[Reasoning("Hm, "), Reasoning("well."), "Yes."]]
    with model.scripted(answers) as model_answers:
        message = completions(client, [{"role": "user", "content": model_answers.cue}], True)[1].message
    assert (message.content, message.reasoning_content) == ("Yes.", "Hm, well.")
    with (
        model.scripted(answers) as model_answers,
        client.responses.stream(model=MODEL, input=model_answers.cue) as stream,
    ):
        whole = stream.get_final_response()
    assert (whole.output_text, whole.output[0].summary[0].text) == ("Yes.", "Hm, well.")


def test_a_model_that_fails_in_mid_stream_fails_each_further_try_at_once(served):
    model, client = served
    with model.scripted([["Half ", Failure("Overloaded.")]]) as model_answers:
        messages = [{"role": "user", "content": model_answers.cue}]
        with pytest.raises(openai.APIError, match="Overloaded") as first:
            completions(client, messages, True)
        assert not isinstance(first.value, openai.APIStatusError)
        with pytest.raises(openai.BadRequestError, match="Overloaded"):
            completions(client, messages, True)
    with model.scripted([["Half ", Failure("Overloaded.")]]) as model_answers:
        *_, delta, last = client.responses.create(model=MODEL, input=model_answers.cue, stream=True)
    assert (delta.delta, last.response.error.message) == ("Half ", "Overloaded.")


def test_a_model_that_said_nothing_says_nothing_when_it_is_asked_again(served):
    model, client = served
    with model.scripted([[" "]]) as model_answers:
        messages = [{"role": "user", "content": model_answers.cue}]
        assert [completions(client, messages, False)[1].message.content for _ in range(2)] == [" ", ""]
