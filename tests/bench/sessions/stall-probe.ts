// Loaded into the host. On SIGUSR2 it prints the longest gap between two ticks of its event loop, and starts afresh.
let longest = { wall: 0, busy: 0 }
let last = clocks()

function clocks(): typeof longest {
  const { user, system } = process.threadCpuUsage()
  return { wall: performance.now(), busy: (user + system) / 1000 }
}

setInterval(() => {
  const now = clocks()
  longest = { wall: Math.max(longest.wall, now.wall - last.wall), busy: Math.max(longest.busy, now.busy - last.busy) }
  last = now
}, 1).unref()

process.on('SIGUSR2', () => {
  console.log(`stall ${JSON.stringify(longest)}`)
  longest = { wall: 0, busy: 0 }
})
