extends ColorRect

signal collected(gold: int)

var speed: float = 120


func _process(delta: float) -> void:
	position += Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * speed * delta
	for coin: Control in get_tree().get_nodes_in_group("coins"):
		if coin.get_rect().intersects(get_rect()):
			coin.free()
			Bank.deposit()
			collected.emit(Bank.gold)
