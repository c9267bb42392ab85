# MediaMTX for one table. Copy it to /etc/tableside-video/NAME.yml, and set the lines marked SET.
# A second table on the machine needs a copy with other ports. docs/operate/video.md has the steps.

paths:
  roulette-1:                                  # SET: the table's video.path
    # MediaMTX fetches the picture, so nobody can publish one. Use H.264 without B-frames, with a key frame each second.
    source: rtsp://camera.example/stream       # SET: the camera, with its user and password
    rtspTransport: tcp
    record: true
    recordPath: recordings/%path/%s-%f         # seconds since 1970, which no change of time zone repeats
    recordPartDuration: 500ms                  # how far the recording lags, and the most that a crash loses
    recordSegmentDuration: 5m                  # the table's checks read through the newest file
    recordDeleteAfter: 7d                      # SET: as long as a player may complain, if the disk allows

# The table decides who gets in: a viewer with its ticket, and itself to the recordings.
authMethod: http
authHTTPAddress: http://127.0.0.1:8750/video/auth  # SET: the table's API
authHTTPExclude: []

# Recordings, for the table only.
playback: true
playbackAddress: 127.0.0.1:9996
playbackAllowOrigins: []

# Live video. Browsers reach webrtcAddress through a proxy with TLS, and the other two ports directly.
webrtc: true
webrtcAddress: 127.0.0.1:8889
webrtcTrustedProxies: [127.0.0.1]
webrtcLocalUDPAddress: :8189
webrtcLocalTCPAddress: :8189
webrtcIPsFromInterfaces: false
webrtcAdditionalHosts: [media.example]         # SET: the name or address at which players reach port 8189
webrtcICEServers2: []

rtsp: false
rtmp: false
hls: false
srt: false
api: false
metrics: false
pprof: false
