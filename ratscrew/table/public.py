"""What the room sees of names and scores. The modes and the journal keep each name as it was given, and
every scene and event passes through here, so that the dashboard can hide one and show it again."""

from collections.abc import Mapping

from msgspec.structs import replace

from engine.contracts.scene import Player, Scene
from ratscrew.table.events import Dealt, LinedUp, Named, RunBegan, StreamEvent

ShownAs = Mapping[str, str]  # as in the dashboard's orders


def public_scene(scene: Scene, shown_as: ShownAs) -> Scene:
    if shown_as:
        scene = replace(
            scene,
            players={seat: _player(player, shown_as) for seat, player in scene.players.items()},
            newcomers=_names(scene.newcomers, shown_as),
        )
    if scene.hides_score:
        view = scene.view and replace(scene.view, race=None)
        solo = scene.solo and replace(scene.solo, slaps=())
        scene = replace(scene, view=view, solo=solo, fastest=None, closest=None)
    return scene


def public_event(event: StreamEvent, shown_as: ShownAs) -> StreamEvent:
    match event:
        case Dealt() | LinedUp():
            return replace(event, names=_names(event.names, shown_as))
        case Named() | RunBegan():
            return replace(event, name=shown_as.get(event.name, event.name))
    return event


def _player(player: Player, shown_as: ShownAs) -> Player:
    name = shown_as.get(player.name, player.name)
    return replace(player, name=name, hidden=bool(player.name and not name))


def _names(names: dict[int, str], shown_as: ShownAs) -> dict[int, str]:
    return {seat: shown for seat, name in names.items() if (shown := shown_as.get(name, name))}
