schema: iamready.needs/v1
name: terraform-apigatewayv2
cloud: aws
about: What Terraform's HTTP and WebSocket APIs need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/apigatewayv2
  tagging: https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/997
source: provider

types:
  # A call is authorized as its HTTP verb on its path: POST on the collection, the others on the member.
  aws_apigatewayv2_api:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apis/${values.id}"]
    needs:
      - reason: Create the API
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apis"]
        phases: [create]
        inferred: true
      - reason: Tag the new API
        if_field: [values.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        possible: true
        tagged: true
        source: tagging
        inferred: true
      - reason: Change the API's tags
        if_field: [changed.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true
      - reason: Remove its CORS settings
        if_field: [values.body, changed.cors_configuration]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.id}/cors"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Give API Gateway the role that calls the target
        if_field: [values.credentials_arn]
        unless_field: [values.credentials_arn=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.credentials_arn}"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the target
        if_field: [values.credentials_arn]
        unless_field: [values.credentials_arn=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.credentials_arn}"]
        phases: [update]
        possible: true
        inferred: true

  aws_apigatewayv2_stage:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/stages/${values.name}"]
    needs:
      - reason: Create the stage
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/stages"]
        phases: [create]
        inferred: true
      - reason: Tag the new stage
        if_field: [values.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        possible: true
        tagged: true
        source: tagging
        inferred: true
      - reason: Change the stage's tags
        if_field: [changed.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true
      - reason: Remove a route's settings
        if_field: [changed.route_settings]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/stages/${values.name}/routesettings/*"]
        phases: [update]
        possible: true
        inferred: true

  aws_apigatewayv2_route:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/routes/${values.id}"]
    needs:
      - reason: Create the route
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/routes"]
        phases: [create]
        inferred: true
      - reason: Remove the route's parameters
        if_field: [changed.request_parameter]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/routes/${values.id}/requestparameters/*"]
        phases: [update]
        possible: true
        inferred: true

  aws_apigatewayv2_integration:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/integrations/${values.id}"]
    needs:
      - reason: Create the integration
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/integrations"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the backend
        if_field: [values.credentials_arn]
        unless_field: [values.credentials_arn=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.credentials_arn}"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the backend
        if_field: [values.credentials_arn]
        unless_field: [values.credentials_arn=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.credentials_arn}"]
        phases: [update]
        possible: true
        inferred: true

  aws_apigatewayv2_authorizer:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/authorizers/${values.id}"]
    needs:
      - reason: Create the authorizer
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/authorizers"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the authorizer
        if_field: [values.authorizer_credentials_arn]
        unless_field: [values.authorizer_credentials_arn=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.authorizer_credentials_arn}"]
        phases: [create]
        inferred: true
      - reason: Give API Gateway the role that calls the authorizer
        if_field: [values.authorizer_credentials_arn]
        unless_field: [values.authorizer_credentials_arn=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.authorizer_credentials_arn}"]
        phases: [update]
        possible: true
        inferred: true

  aws_apigatewayv2_deployment:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/deployments/${values.id}"]
    needs:
      - reason: Create the deployment
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/deployments"]
        phases: [create]
        inferred: true

  aws_apigatewayv2_model:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/models/${values.id}"]
    needs:
      - reason: Create the model
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/apis/${values.api_id}/models"]
        phases: [create]
        inferred: true

  # The action table has no POST on this collection, nor on that of a route's responses.
  aws_apigatewayv2_integration_response:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/apis/${values.api_id}/integrations/${values.integration_id}/integrationresponses/${values.id}"
    needs:
      - reason: Create the response
        actions: [apigateway:POST]
        resources: ["${self.other}"]
        phases: [create]
        inferred: true

  aws_apigatewayv2_route_response:
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/apis/${values.api_id}/routes/${values.route_id}/routeresponses/${values.id}"
    needs:
      - reason: Create the response
        actions: [apigateway:POST]
        resources: ["${self.other}"]
        phases: [create]
        inferred: true

  aws_apigatewayv2_domain_name:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/domainnames/${values.domain_name}"]
    needs:
      - reason: Create the domain name
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/domainnames"]
        phases: [create]
        inferred: true
      - reason: Tag the new domain name
        if_field: [values.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        possible: true
        tagged: true
        source: tagging
        inferred: true
      - reason: Change the domain name's tags
        if_field: [changed.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true

  aws_apigatewayv2_api_mapping:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/domainnames/${values.domain_name}/apimappings/${values.id}"]
    needs:
      - reason: Create the mapping
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/domainnames/${values.domain_name}/apimappings"]
        phases: [create]
        inferred: true

  aws_apigatewayv2_vpc_link:
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/vpclinks/${values.id}"]
    needs:
      - reason: Create the VPC link
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/vpclinks"]
        phases: [create]
        inferred: true
      - reason: Tag the new VPC link
        if_field: [values.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create]
        possible: true
        tagged: true
        source: tagging
        inferred: true
      - reason: Change the VPC link's tags
        if_field: [changed.tags_all]
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        tagged: true
        source: tagging
      - reason: Remove tags that the plan drops
        if_field: [removed.tags_all]
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        inferred: true
