# Written by pocketdeck at each start of its named tunnel. Edits here are lost.
tunnel: __id__
credentials-file: __credentials__
no-autoupdate: true
ingress:
  - hostname: __hostname__
    service: __service__
  - service: http_status:404
