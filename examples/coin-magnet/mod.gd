extends Node
# A mod for Coin Rush: coins within reach fly to the player.

var reach: float = 160


func _process(delta: float) -> void:
	var player: Control = get_node_or_null("/root/Field/Player")
	for coin: Control in get_tree().get_nodes_in_group("coins"):
		if coin.position.distance_to(player.position) < reach:
			coin.position = coin.position.move_toward(player.position, 200 * delta)
