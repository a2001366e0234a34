from breaker.model.episodes import group
from breaker.model.events import Incident
from breaker.model.incidents import Action, Detector, Trouble


def incident(call, action=Action.DENY, agent="", detector=Detector.REPEAT, subject="ls"):
    return Incident(call=call, action=action, agent=agent, detector=detector, trouble=Trouble(subject))


def calls(episodes):
    return [[each.call for each in episode] for episode in episodes]


def test_an_episode_has_one_agent_detector_and_trouble_whatever_comes_between():
    others = [incident(2, agent="a1"), incident(3, detector=Detector.BUDGET), incident(4, subject="pwd")]
    assert calls(group([incident(1), *others, incident(5)])) == [[1, 5], [2], [3], [4]]


def test_a_halt_ends_an_episode():
    assert calls(group([incident(1), incident(2, Action.HALT), incident(3)])) == [[1, 2], [3]]


def test_items_that_hold_an_incident_are_grouped_by_it():
    held = {"first": incident(1), "other": incident(2, subject="pwd"), "second": incident(3)}
    assert group(held, lambda name: held[name]) == [["first", "second"], ["other"]]
