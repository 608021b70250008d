function love.conf(t)
  t.window.resizable = true
end
