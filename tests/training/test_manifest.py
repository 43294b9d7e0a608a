from tablecam.vision.networks import SHIPPED_MODELS
from training import manifest

ENTRIES = manifest.entries(SHIPPED_MODELS)


def test_the_manifest_has_the_hash_of_every_file_that_ships_and_of_no_other():
    shipped = {path.name: manifest.sha256(path) for path in SHIPPED_MODELS.iterdir() if path.name != manifest.NAME}
    assert {name: entry["sha256"] for name, entry in ENTRIES.items()} == shipped


def test_the_presence_weights_were_fitted_to_the_networks_that_ship():
    names = ("finder.onnx", "bead.onnx", "pyramid.onnx")
    assert ENTRIES["presence.json"]["fitted_to"] == {name: ENTRIES[name]["sha256"] for name in names}


def test_all_that_ships_was_made_by_the_one_command():
    assert {entry["made_by"] for entry in ENTRIES.values()} == {"python -m training"}
