schema: iamready.workload/v1
name: ack-sns
cloud: aws
about: The ACK controller for SNS
sources:
  controller: https://github.com/aws-controllers-k8s/sns-controller/tree/fc65c21faa72b03b15f1923b125934b47748ae39/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/sns-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-sns-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=sns-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      sns.services.k8s.aws/Topic:
        requests: [{ actions: [sns:CreateTopic], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the topic on every reconcile
            actions: [sns:GetTopicAttributes, sns:ListTagsForResource]
            resources: &topic ["arn:${partition}:sns:${region}:${account}:${spec.name}"]
          - reason: Create the topic
            actions: [sns:CreateTopic]
            resources: *topic
            phases: [create]
          - reason: Tag the new topic; the controller always adds tags of its own
            actions: [sns:TagResource]
            resources: *topic
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the topic's tags up to date
            actions: [sns:TagResource, sns:UntagResource]
            resources: *topic
            phases: [update]
          - reason: Change the topic
            actions: [sns:SetTopicAttributes]
            resources: *topic
            phases: [update]
          - reason: Delete the topic
            actions: [sns:DeleteTopic]
            resources: *topic
            phases: [delete]
          - reason: Give SNS the role that logs successful mobile app deliveries
            if_field: [spec.applicationSuccessFeedbackRoleARN, spec.applicationSuccessFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.applicationSuccessFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs failed mobile app deliveries
            if_field: [spec.applicationFailureFeedbackRoleARN, spec.applicationFailureFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.applicationFailureFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs successful Firehose deliveries
            if_field: [spec.firehoseSuccessFeedbackRoleARN, spec.firehoseSuccessFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.firehoseSuccessFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs failed Firehose deliveries
            if_field: [spec.firehoseFailureFeedbackRoleARN, spec.firehoseFailureFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.firehoseFailureFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs successful HTTP deliveries
            if_field: [spec.httpSuccessFeedbackRoleARN, spec.httpSuccessFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.httpSuccessFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs failed HTTP deliveries
            if_field: [spec.httpFailureFeedbackRoleARN, spec.httpFailureFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.httpFailureFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs successful SQS deliveries
            if_field: [spec.sqsSuccessFeedbackRoleARN, spec.sqsSuccessFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.sqsSuccessFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs failed SQS deliveries
            if_field: [spec.sqsFailureFeedbackRoleARN, spec.sqsFailureFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.sqsFailureFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs successful Lambda deliveries
            if_field: [spec.lambdaSuccessFeedbackRoleARN, spec.lambdaSuccessFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.lambdaSuccessFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs failed Lambda deliveries
            if_field: [spec.lambdaFailureFeedbackRoleARN, spec.lambdaFailureFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.lambdaFailureFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      sns.services.k8s.aws/Subscription:
        needs:
          - reason: Read the subscription on every reconcile
            actions: [sns:GetSubscriptionAttributes]
            resources: &subscribed-topic ["arn:${partition}:sns:${region}:${account}:${spec.topicARN}"]
          - reason: Subscribe to the topic
            actions: [sns:Subscribe]
            resources: *subscribed-topic
            phases: [create]
          - reason: Give SNS the role that writes to Firehose
            if_field: [spec.subscriptionRoleARN, spec.subscriptionRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.subscriptionRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Change the subscription
            actions: [sns:SetSubscriptionAttributes]
            resources: *subscribed-topic
            phases: [update]
          - reason: Unsubscribe from the topic
            actions: [sns:Unsubscribe]
            resources: *subscribed-topic
            phases: [delete]

      sns.services.k8s.aws/PlatformApplication:
        fields_unseen: true
        needs:
          - reason: Read the platform application on every reconcile
            actions: [sns:GetPlatformApplicationAttributes]
          - reason: Create the platform application
            actions: [sns:CreatePlatformApplication]
            phases: [create]
          - reason: Change the platform application
            actions: [sns:SetPlatformApplicationAttributes]
            phases: [update]
          - reason: Delete the platform application
            actions: [sns:DeletePlatformApplication]
            phases: [delete]
          - reason: Give SNS the role that logs successful deliveries
            if_field: [spec.successFeedbackRoleARN, spec.successFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.successFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give SNS the role that logs failed deliveries
            if_field: [spec.failureFeedbackRoleARN, spec.failureFeedbackRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.failureFeedbackRoleARN}"]
            context: { iam:PassedToService: sns.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      sns.services.k8s.aws/PlatformEndpoint:
        fields_unseen: true
        needs:
          - reason: Read the platform endpoint on every reconcile
            actions: [sns:GetEndpointAttributes]
          - reason: Create the platform endpoint
            actions: [sns:CreatePlatformEndpoint]
            phases: [create]
          - reason: Change the platform endpoint
            actions: [sns:SetEndpointAttributes]
            phases: [update]
