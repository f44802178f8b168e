# The cost is for default settings and Slack, whatever the asg-warden.yml of this checkout holds.
alerts: { slackWebhookParameter: /asg-warden/slack }
