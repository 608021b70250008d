<?xml version="1.0"?>
<!-- ../make_models.py writes the model, the picture and the navmesh. -->
<track name="Walled Yard" version="7" groups="Add-Ons" designer="modproof" music="Penguin_Party.music"
       screenshot="yard.png" arena="Y" max-arena-players="4"/>
